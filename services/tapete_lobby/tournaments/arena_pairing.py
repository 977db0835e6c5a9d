"""Who of an arena's free players sits with whom. There is no I/O here."""

from collections.abc import Iterable, Iterator

from tapete_lobby.model.lineups import Lineup, Party, by_lot, gather, head_count, parties_of
from tapete_lobby.model.tickets import Ticket
from tapete_log.tournaments.arena import Arena
from tapete_log.tournaments.draw import partner_of
from tapete_log.tournaments.tournament import Tournament

MEET_AGAIN_MS = 5000
"""How long a player waits for someone new, if others are playing, before they sit with their last opponents again."""


class ArenaPairing:
    def __init__(self, state: Tournament, arena: Arena, waiting: Iterable[Ticket], now: int) -> None:
        """`waiting` is in the order of the queue."""
        self._state, self._arena, self._now = state, arena, now
        self._free = [
            each for each in waiting if each.player in state.named and each.player not in state.table_of
        ]
        for ticket in self._free:
            ticket.partner = partner_of(ticket.player, state.named)

    def tables(self) -> Iterator[Lineup]:
        """Whoever has waited longest takes those nearest in points. One who has a partner waits for them."""
        size = self._state.terms.seats
        rested = [each for each in self._free if self._rests_until(each) <= self._now]
        parties = [party for party in parties_of(rested) if len(party) == 2 or not party[0].partner]
        free = {party[0].id: party for party in parties}
        for first in parties:
            if first[0].id in free and head_count(table := self._gather(first, free.values())) == size:
                for party in table:
                    del free[party[0].id]
                yield by_lot(table, size)

    def changes_at(self) -> list[int]:
        """The times at which waiting alone may seat someone."""
        times = (
            time for each in self._free for time in (self._rests_until(each), each.created_at + MEET_AGAIN_MS)
        )
        return [time for time in times if time > self._now]

    def _gather(self, first: Party, free: Iterable[Party]) -> list[Party]:
        points, last = self._arena.points, self._arena.last_table
        own = first[0].player

        def has_just_met(party: Party) -> bool:
            return own in last and last.get(party[0].player) == last[own]

        is_patient = bool(self._state.tables) and self._now < first[0].created_at + MEET_AGAIN_MS
        others = [party for party in free if not (is_patient and has_just_met(party))]
        others.sort(key=lambda each: (has_just_met(each), abs(points[each[0].player] - points[own])))
        return gather(first, others, self._state.terms.seats)

    def _rests_until(self, ticket: Ticket) -> int:
        walked_out_at = self._arena.walked_out_at.get(ticket.player)
        return walked_out_at + self._state.terms.call_ms if walked_out_at else 0
