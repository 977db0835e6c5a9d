"""Who of one queue sits with whom, and in which seats. There is no I/O here."""

import math
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from tapete.v1.lobby_pb2 import BOTS_AFTER_WAIT, BOTS_NOW
from tapete_lobby.model.lineups import Lineup, Party, by_lot, gather, head_count, parties_of
from tapete_lobby.model.tickets import REMATCH, Ticket
from tapete_rules import Game
from tapete_runtime.clock import postponed
from tapete_runtime.config.settings import Clocks

RATING_GAPS = 100, 250, 500
"""How far apart ratings may be in each third of `clocks.rating_wait`. After it there is no limit."""
_MOST_COMPARED = 32


@dataclass(frozen=True)
class Matchmaker:
    game: Game
    clocks: Clocks
    blocks: Container[tuple[str, str]]
    now: int
    ratings: Mapping[str, int] = field(default_factory=dict)
    """Of every player in the queue, or of none."""
    is_busy: bool = False
    """Tables have been filling quickly, so it is worth a short wait for nearer ratings."""

    def public_tables(self, queued: Sequence[Ticket]) -> Iterator[Lineup]:
        """`queued` is in the queue's order. In a room this sets each ticket's `starts_at` too."""
        parties = [party for party in parties_of(queued) if self._is_whole(party)]
        waiting = [party for party in parties if any(ticket.bots != BOTS_NOW for ticket in party)]
        seated: set[str] = set()
        for table in self._rooms(waiting) if self.game.room else self._tables(waiting):
            seated.update(party[0].id for party in table)
            yield by_lot(table, head_count(table))
        yield from self._tables_with_bots([party for party in parties if party[0].id not in seated])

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
            yield by_lot(parties_of(queued[: terms.seats - terms.bot_seats]), terms.seats)

    def next_change(self, ticket: Ticket, expires_at: int) -> int:
        """The next time at which the mere passing of time can seat it or close it."""
        times = (self._short_at(ticket), self._bots_at(ticket), ticket.starts_at, *self._widens_at(ticket))
        return min([expires_at, *(time for time in times if time > self.now)])

    def _tables(self, waiting: list[Party]) -> Iterator[list[Party]]:
        """Whoever has waited longest chooses first, and takes the nearest in rating, or else the longest waiting."""
        free = {party[0].id: party for party in waiting}
        for first in waiting:
            if first[0].id not in free:
                continue
            for size in self._sizes(first[0]):
                table = self._gather(first, self._nearest(first, free.values()), size)
                if head_count(table) == size:
                    for party in table:
                        del free[party[0].id]
                    yield table
                    break

    def _sizes(self, ticket: Ticket) -> Sequence[int]:
        if ticket.seats:
            return [ticket.seats]
        largest_first = sorted(self.game.as_of(1).seats, reverse=True)
        return largest_first if self._short_at(ticket) <= self.now else largest_first[:1]

    def _tables_with_bots(self, parties: list[Party]) -> Iterator[Lineup]:
        """When one player's wait is up, the others who would take bots after theirs come along."""
        parties = [party for party in parties if not party[0].starts_at]
        willing = {
            each[0].id: each for each in parties if all(ticket.bots == BOTS_AFTER_WAIT for ticket in each)
        }
        seated: set[str] = set()
        for party in parties:
            if party[0].id not in seated and all(map(self._wants_bots, party)):
                size = party[0].seats or self.game.usual_seats
                table = self._gather(party, willing.values() if party[0].id in willing else (), size)
                for each in table:
                    seated.add(each[0].id)
                    willing.pop(each[0].id, None)
                yield by_lot(table, size)

    def _gather(self, first: Party, others: Iterable[Party], size: int) -> list[Party]:
        def is_welcome(table: list[Party], party: Party) -> bool:
            return party[0].seats in (0, size) and self._can_join(table, party)

        return gather(first, others, size, is_welcome)

    def _nearest(self, first: Party, free: Iterable[Party]) -> Iterable[Party]:
        """Only the head of the queue is sorted, so that a long one costs no more."""
        if not self.ratings:
            return free
        own, rest = self._rating(first), iter(free)
        head = sorted(islice(rest, _MOST_COMPARED), key=lambda party: abs(self._rating(party) - own))
        gaps = (
            gap
            for gap, until in zip(RATING_GAPS, self._widens_at(first[0]), strict=False)
            if self.now < until
        )
        widest = next(gaps, math.inf)
        return (party for party in chain(head, rest) if abs(self._rating(party) - own) <= widest)

    def _rating(self, party: Party) -> float:
        return sum(self.ratings[ticket.player] for ticket in party) / len(party)

    def _widens_at(self, ticket: Ticket) -> list[int]:
        steps, wait = len(RATING_GAPS), _ms(self.clocks.rating_wait)
        return [ticket.queued_at + wait * step // steps for step in range(1, steps + 1) if self.is_busy]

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


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
