"""The events for other services that an entry causes."""

from typing import Any

from tapete.v1.events_pb2 import DomainEvent, SeatLeft
from tapete_log import entries as kinds
from tapete_log.results import match_ended, seat_cashed_out
from tapete_log.rulings import beat_the_bots
from tapete_log.table_log import TableLog
from tapete_rules import StakeKind
from tapete_runtime.events.outbox import outbox_rows


class OutgoingEvents:
    def __init__(self, log: TableLog) -> None:
        """A cash-out's event is stored with the entry that caused it, so those of a loaded log have been sent."""
        self._is_staked = bool(log.opening.stake)
        self._is_banked = self._is_staked and not log.is_over and log.opening.kind.stake is StakeKind.BANKED
        self._cashed_out = set(log.match.cashed_out()) if log.match else set()

    def of_last_entry(self, log: TableLog) -> list[dict[str, Any]]:
        """As outbox rows."""
        last = log.last
        if last.kind in kinds.LAST:
            ended = match_ended(log)
            consumers = ("lobby", "wallet") if self._is_staked or beat_the_bots(ended) else ("lobby",)
            return outbox_rows(f"ended:{log.table}", DomainEvent(match_ended=ended), *consumers)
        # Leaving before the start voids the match in the same commit. That event alone says whether it was a dodge.
        left_a_live_match = last.kind == kinds.LEFT and (log.match or log.opening.kind.room)
        if left_a_live_match and (player := log.opening.seats[last.seat].player):
            left = DomainEvent(seat_left=SeatLeft(table_id=log.table, player_id=player))
            return outbox_rows(f"left:{log.table}:{last.seat}", left, "lobby")
        rows = []
        if self._is_banked and log.match and not log.match.outcome():
            for seat, chips in log.match.cashed_out().items():
                if seat not in self._cashed_out:
                    self._cashed_out.add(seat)
                    cashed = DomainEvent(seat_cashed_out=seat_cashed_out(log, seat, chips))
                    rows += outbox_rows(f"cashout:{log.table}:{seat}", cashed, "wallet")
        return rows
