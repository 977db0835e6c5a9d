"""Who of one queue sits with whom, and in which seats. There is no I/O here."""

import secrets
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from tapete.v1.lobby_pb2 import BOTS_AFTER_WAIT, BOTS_NOW
from tapete_lobby.model.tickets import REMATCH, Ticket
from tapete_rules import Game
from tapete_runtime.clock import postponed
from tapete_runtime.config.settings import Clocks

Party = tuple[Ticket, ...]
"""One player, or two partners."""
Lineup = list[Ticket | None]
"""In seat order. None is a house bot."""

_LOT = secrets.SystemRandom()


@dataclass(frozen=True)
class Matchmaker:
    game: Game
    clocks: Clocks
    blocks: Container[tuple[str, str]]
    now: int

    def public_tables(self, queued: Sequence[Ticket]) -> Iterator[Lineup]:
        """`queued` is in the queue's order. In a room this sets each ticket's `starts_at` too."""
        parties = [party for party in _parties(queued) if self._is_whole(party)]
        waiting = [party for party in parties if any(ticket.bots != BOTS_NOW for ticket in party)]
        seated: set[str] = set()
        for table in self._rooms(waiting) if self.game.room else self._tables(waiting):
            seated.update(party[0].id for party in table)
            yield _by_lot(table, _count(table))
        for party in parties:
            if party[0].id not in seated and not party[0].starts_at and all(map(self._wants_bots, party)):
                yield _by_lot([party], party[0].seats or self.game.usual_seats)

    def unwelcome(self, queued: Sequence[Ticket]) -> list[Ticket]:
        """At a private table: those who cannot sit with someone who came before them."""
        staying: list[Party] = []
        leaving = []
        for ticket in queued:
            if self._can_join(staying, (ticket,)):
                staying.append((ticket,))
            else:
                leaving.append(ticket)
        return leaving

    def is_ready(self, queued: Sequence[Ticket]) -> bool:
        """Whether a private table is full, or is to be filled with bots."""
        return bool(queued) and (
            len(queued) >= queued[0].seats - queued[0].bot_seats or any(map(self._wants_bots, queued))
        )

    def private_tables(self, queued: Sequence[Ticket]) -> Iterator[Lineup]:
        if not self.is_ready(queued):
            return
        terms = queued[0]
        if terms.queue.startswith(REMATCH):
            by_seat = {ticket.seat: ticket for ticket in queued}
            yield [by_seat.get(seat) for seat in range(terms.seats)]
        else:
            yield _by_lot(_parties(queued[: terms.seats - terms.bot_seats]), terms.seats)

    def next_change(self, ticket: Ticket, expires_at: int) -> int:
        """The next time at which the mere passing of time can seat it or close it."""
        times = (self._short_at(ticket), self._bots_at(ticket), ticket.starts_at)
        return min([expires_at, *(time for time in times if time > self.now)])

    def _tables(self, waiting: list[Party]) -> Iterator[list[Party]]:
        """Whoever has waited longest chooses first, and takes those who have waited longest."""
        free = {party[0].id: party for party in waiting}
        for first in waiting:
            if first[0].id not in free:
                continue
            for size in self._sizes(first[0]):
                if table := self._gather(first, free, size):
                    for party in table:
                        del free[party[0].id]
                    yield table
                    break

    def _sizes(self, ticket: Ticket) -> Sequence[int]:
        if ticket.seats:
            return [ticket.seats]
        largest_first = sorted(self.game.as_of(1).seats, reverse=True)
        return largest_first if self._short_at(ticket) <= self.now else largest_first[:1]

    def _gather(self, first: Party, free: dict[str, Party], size: int) -> list[Party] | None:
        table, empty = [first], size - len(first)
        for party in free.values():
            if not empty:
                break
            fits = party is not first and len(party) <= empty and party[0].seats in (0, size)
            if fits and self._can_join(table, party):
                table.append(party)
                empty -= len(party)
        return None if empty else table

    def _rooms(self, waiting: list[Party]) -> Iterator[list[Party]]:
        size = max((party[0].seats for party in waiting), default=0)
        full = size or max(self.game.seats)
        while len(waiting) >= full:
            yield waiting[:full]
            waiting = waiting[full:]
        starts_at = 0
        if not size and len(waiting) in self.game.seats:
            running = [postponed(party[0].starts_at) for party in waiting if party[0].starts_at]
            starts_at = min(running, default=self.now + _ms(self.clocks.countdown))
        for party in waiting:
            party[0].starts_at = starts_at
        if 0 < starts_at <= self.now:
            yield waiting

    def _is_whole(self, party: Party) -> bool:
        return not party[0].partner or (len(party) == 2 and self._can_join([party[:1]], party[1:]))

    def _can_join(self, table: list[Party], party: Party) -> bool:
        return not any(
            (seated.player, ticket.player) in self.blocks
            for others in table
            for seated in others
            for ticket in party
        )

    def _wants_bots(self, ticket: Ticket) -> bool:
        return ticket.bots == BOTS_NOW or (
            ticket.bots == BOTS_AFTER_WAIT and self._bots_at(ticket) <= self.now
        )

    def _short_at(self, ticket: Ticket) -> int:
        return postponed(ticket.queued_at + _ms(self.clocks.short_start))

    def _bots_at(self, ticket: Ticket) -> int:
        return postponed(ticket.queued_at + _ms(self.clocks.bots_after))


def _parties(queued: Sequence[Ticket]) -> list[Party]:
    """Two who name each other are a pair, at the place of the first."""
    unplaced = {ticket.player: ticket for ticket in queued}
    parties: list[Party] = []
    for ticket in queued:
        if unplaced.pop(ticket.player, None):
            partner = unplaced.get(ticket.partner)
            is_mutual = partner is not None and partner.partner == ticket.player
            parties.append((ticket, unplaced.pop(ticket.partner)) if is_mutual else (ticket,))
    return parties


def _by_lot(parties: Sequence[Party], size: int) -> Lineup:
    """Seats follow nobody's arrival, or two strangers could time their joins to be partners."""
    paired: Lineup = [ticket for party in parties if len(party) == 2 for ticket in _LOT.sample(party, 2)]
    alone: Lineup = [party[0] for party in parties if len(party) == 1]
    alone += [None] * (size - _count(parties))
    _LOT.shuffle(alone)
    if not paired:
        return alone
    first, partner, second, other = paired + alone
    return _LOT.choice([[first, second, partner, other], [second, first, other, partner]])


def _count(parties: Sequence[Party]) -> int:
    return sum(map(len, parties))


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
