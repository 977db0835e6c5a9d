"""The one way in which tickets change: a transaction that ends by seating whoever can be seated."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import sqlalchemy as sa

from tapete_lobby.model.tickets import PlannedTable, Ticket
from tapete_lobby.storage.schema import allowances, bar_list, closed_tickets, tickets
from tapete_lobby.storage.unit_of_work import WAITING, UnitOfWork
from tapete_runtime.clock import now_ms
from tapete_runtime.db.database import Database

_MOST_SWEPT = 1000
_MOST_HANDED_OVER = 1000

_DUE = sa.select(tickets.c.queue).where(WAITING, tickets.c.due_at <= sa.bindparam("now")).limit(_MOST_SWEPT)
_FORGET = [
    table.delete().where(
        table.c.id.in_(sa.select(table.c.id).where(table.c.due_at <= sa.bindparam("now")).limit(_MOST_SWEPT))
    )
    for table in (closed_tickets, allowances, bar_list)
]


class Signal(asyncio.Event):
    async def wait_at_most(self, seconds: float) -> None:
        """Wait until it is set, but no longer than this, and clear it."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.wait()
        self.clear()


class LobbyStore:
    """Gives out units of work. One that writes ends with `seat_players`, and after its commit, `tell_changes`."""

    def __init__(
        self,
        db: Database,
        seat_players: Callable[[UnitOfWork], Awaitable[list[PlannedTable]]],
        tell_changes: Callable[[list[Ticket]], None],
    ) -> None:
        self._db = db
        self._seat_players = seat_players
        self._tell_changes = tell_changes
        self.decided: deque[PlannedTable] = deque(maxlen=_MOST_HANDED_OVER)
        """For this replica to open at once. One that is dropped here is found in the store a moment later."""
        self.has_decided = Signal()
        self.has_released = Signal()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[UnitOfWork]:
        async with self._db.write() as connection:
            uow = UnitOfWork(connection)
            yield uow
            decided = await self._seat_players(uow)
            changed = await uow.save()
        self._tell_changes(changed)
        if decided:
            self.decided.extend(decided)
            self.has_decided.set()
        if uow.released:
            self.has_released.set()

    @asynccontextmanager
    async def read(self) -> AsyncIterator[UnitOfWork]:
        async with self._db.read() as connection:
            yield UnitOfWork(connection)

    async def match_due_queues(self) -> None:
        """Match the queues in which a wait, a countdown or a ticket has run out."""
        async with self._db.read() as connection:
            due = await connection.rows(_DUE, now=now_ms())
        if due:
            async with self.write() as uow:
                uow.queues_to_match.update(row.queue for row in due)

    async def delete_expired(self) -> None:
        for statement in _FORGET:
            forgotten = _MOST_SWEPT
            while forgotten == _MOST_SWEPT:
                async with self._db.write() as connection:
                    forgotten = await connection.run(statement, now=now_ms())
