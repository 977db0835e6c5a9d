"""The one way in which tickets change: a transaction that ends by seating whoever can be seated."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import sqlalchemy as sa

from tapete_lobby.attendance import Attendance
from tapete_lobby.seating import Seating
from tapete_lobby.store import WAITING, Sheet
from tapete_lobby.tables import allowances, closed_tickets, tickets
from tapete_lobby.tickets import PlannedTable
from tapete_runtime.clock import now_ms
from tapete_runtime.database import Database

_MOST_SWEPT = 1000
_MOST_HANDED_OVER = 1000

_DUE = sa.select(tickets.c.queue).where(WAITING, tickets.c.due_at <= sa.bindparam("now")).limit(_MOST_SWEPT)
_FORGET = [
    table.delete().where(
        table.c.id.in_(sa.select(table.c.id).where(table.c.due_at <= sa.bindparam("now")).limit(_MOST_SWEPT))
    )
    for table in (closed_tickets, allowances)
]


class Bell(asyncio.Event):
    async def rung(self, seconds: float) -> None:
        """Wait for it, but no longer than this."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.wait()
        self.clear()


class Desk:
    def __init__(self, db: Database, seating: Seating, attendance: Attendance) -> None:
        self._db = db
        self._seating = seating
        self._attendance = attendance
        self.decided: deque[PlannedTable] = deque(maxlen=_MOST_HANDED_OVER)
        """For this replica to open at once. One that is dropped here is found in the store a moment later."""
        self.has_decided = Bell()
        self.has_released = Bell()

    @asynccontextmanager
    async def sheet(self) -> AsyncIterator[Sheet]:
        async with self._db.write() as connection:
            sheet = Sheet(connection)
            yield sheet
            decided = await self._seating.look_over(sheet)
            changed = await sheet.save()
        self._attendance.tell(changed)
        if decided:
            self.decided.extend(decided)
            self.has_decided.set()
        if sheet.released:
            self.has_released.set()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Sheet]:
        async with self._db.read() as connection:
            yield Sheet(connection)

    async def keep_time(self) -> None:
        """Stir the queues in which a wait, a countdown or a ticket has run out."""
        async with self._db.read() as connection:
            due = await connection.rows(_DUE, now=now_ms())
        if due:
            async with self.sheet() as sheet:
                sheet.stirred.update(row.queue for row in due)

    async def forget(self) -> None:
        for statement in _FORGET:
            forgotten = _MOST_SWEPT
            while forgotten == _MOST_SWEPT:
                async with self._db.write() as connection:
                    forgotten = await connection.run(statement, now=now_ms())
