"""What a log tells the other services."""

from typing import Any

from tapete.v1 import events_pb2 as events
from tapete_log import entries as kinds
from tapete_log.payout import forfeits_of
from tapete_log.table_log import TableLog
from tapete_rules import JackpotKind, StakeKind

_END_KINDS = {
    kinds.END: events.END_KIND_FINISHED,
    kinds.VOID: events.END_KIND_VOIDED,
    kinds.ABORT: events.END_KIND_ABORTED,
}
JACKPOT_KINDS = {
    JackpotKind.NONE: events.JACKPOT_KIND_UNSPECIFIED,
    JackpotKind.CALL: events.JACKPOT_KIND_CALL,
    JackpotKind.STREAK: events.JACKPOT_KIND_STREAK,
}


def match_ended(log: TableLog) -> events.MatchEnded:
    """For a log that is over."""
    opening, last = log.opening, log.last
    data: dict[str, Any] = last.data if isinstance(last.data, dict) else {}
    ended = events.MatchEnded(
        table_id=log.table,
        kind=_END_KINDS[last.kind],
        game=opening.game,
        stake=opening.stake,
        private=opening.private,
        opened_ms=log.entries[0].at,
        ended_ms=last.at,
        void_reason=data.get("why", ""),
    )
    for number, seat in enumerate(opening.seats):
        ended.seats.add(
            player_id=seat.player,
            bot=not seat.player,
            hold_id=seat.hold,
            match_number=seat.number,
            jackpot_eligible=seat.eligible,
            ready=number in log.seeds,
            away=number in log.away,
            left=number in log.left,
        )
    if last.kind != kinds.ABORT:
        _add_money(ended, log, data["payout"])
    if last.kind == kinds.END:
        _add_outcome(ended, data)
        _add_forfeits(ended, log)
    return ended


def _add_money(ended: events.MatchEnded, log: TableLog, payout: dict[str, Any]) -> None:
    opening = log.opening
    ended.in_pairs = opening.kind.has_pairs(len(opening.seats), opening.options)
    ended.banked = opening.kind.stake is StakeKind.BANKED
    ended.rake, ended.jackpot_share = payout["rake"], payout["jackpot"]
    for number, seat in enumerate(ended.seats):
        seat.held, seat.paid = opening.cost(number), payout["seats"][number]
    if opening.pool:
        ended.pool, ended.jackpot = opening.pool, JACKPOT_KINDS[opening.kind.jackpot]
        ended.streak_wins, ended.streak_opponents = opening.streak_wins, opening.streak_opponents


def _add_outcome(ended: events.MatchEnded, data: dict[str, Any]) -> None:
    for number, seat in enumerate(ended.seats):
        seat.score = data["scores"][number]
        seat.winner = number in data["winners"]
        may_win = bool(ended.pool) and seat.jackpot_eligible and not seat.left
        seat.jackpot_winner = may_win and number in data["jackpot_seats"]


def _add_forfeits(ended: events.MatchEnded, log: TableLog) -> None:
    if log.left and log.match and (outcome := log.match.outcome()):
        left = [entry.seat for entry in log.entries if entry.kind == kinds.LEFT]
        for seat, coins in zip(ended.seats, forfeits_of(log.opening, outcome, left), strict=True):
            seat.forfeit = coins


def seat_cashed_out(log: TableLog, seat: int, chips: int) -> events.SeatCashedOut:
    terms = log.opening.seats[seat]
    return events.SeatCashedOut(
        table_id=log.table,
        player_id=terms.player,
        hold_id=terms.hold,
        held=log.opening.cost(seat),
        paid=chips,
        time_ms=log.last.at,
    )
