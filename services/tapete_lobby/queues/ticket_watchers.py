"""The tickets that this replica's streams are watching, and telling the streams of changes on any replica."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import sqlalchemy as sa

from tapete_lobby.model.tickets import Ticket
from tapete_lobby.storage.schema import tickets
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.config.settings import Clocks
from tapete_runtime.db.database import Database
from tapete_runtime.db.statements import among
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.events.hints import Hints

_TOPIC = "tickets"

_VERSIONS = sa.select(tickets.c.id, tickets.c.version).where(among(tickets.c.id, "ids"))


@dataclass(eq=False)
class Watch:
    ticket: Ticket
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    async def wait(self, until: float) -> None:
        """For a change, or for that time on the loop's clock."""
        with suppress(TimeoutError):
            async with asyncio.timeout_at(until):
                await self.woken.wait()
        self.woken.clear()


class TicketWatchers:
    def __init__(self, db: Database, hints: Hints, clocks: Clocks) -> None:
        self._db = db
        self._hints = hints
        hints.listen(_TOPIC, self.look_again)
        self._hinted: set[str] = set()
        self.hinted = Alarm(0.05)
        self._watches: dict[str, set[Watch]] = {}
        self.renewal_s = clocks.ticket / 4
        self._lasts_ms = round((clocks.ticket + self.renewal_s) * 1000)

    def __contains__(self, ticket_id: str) -> bool:
        return ticket_id in self._watches

    def watched(self) -> list[Ticket]:
        return [next(iter(watches)).ticket for watches in self._watches.values()]

    def is_renewed(self, ticket: Ticket, now: int) -> bool:
        """Whether it is as if a stream had attended it until now."""
        return ticket.attended_until >= self.until(now) - self.renewal_s * 1000

    def until(self, now: int) -> int:
        """A ticket that is attended now outlives its stream by `clocks.ticket`, whenever that ends."""
        return now + self._lasts_ms

    @contextmanager
    def watching(self, ticket: Ticket) -> Iterator[Watch]:
        watch = Watch(ticket)
        watches = self._watches.setdefault(ticket.id, set())
        watches.add(watch)
        try:
            yield watch
        finally:
            watches.remove(watch)
            if not watches:
                del self._watches[ticket.id]

    def tell(self, changed: Iterable[Ticket]) -> None:
        for ticket in changed:
            for watch in self._watches.get(ticket.id, ()):
                if ticket.version > watch.ticket.version:
                    watch.ticket = ticket
                    watch.woken.set()

    def tell_everywhere(self, changed: list[Ticket]) -> None:
        self.tell(changed)
        self._hints.send(_TOPIC, [ticket.id for ticket in changed])

    def look_again(self, ticket_ids: Iterable[str]) -> None:
        self._hinted.update(key for key in ticket_ids if key in self._watches)
        if self._hinted:
            self.hinted.ring()

    async def read_hinted(self) -> None:
        hinted, self._hinted = self._hinted, set()
        if hinted:
            async with self._db.read() as connection:
                self.tell(await UnitOfWork(connection).tickets_by_id(hinted))

    async def wake_all(self) -> None:
        for watches in self._watches.values():
            for watch in watches:
                watch.woken.set()

    async def poll(self) -> None:
        """Catch the changes whose hints were lost."""
        seen = {key: min(watch.ticket.version for watch in each) for key, each in self._watches.items()}
        if not seen:
            return
        async with self._db.read() as connection:
            stored = {row.id: row.version for row in await connection.rows(_VERSIONS, ids=seen)}
            if changed := [key for key, version in seen.items() if stored.get(key) != version]:
                self.tell(await UnitOfWork(connection).tickets_by_id(changed))
