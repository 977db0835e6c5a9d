"""The one way in which tickets change: a transaction that ends by seating whoever can be seated."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TypeVar

from prometheus_client import Counter

from tapete_lobby.model.tickets import TOURNAMENT, PlannedTable, Progress, Ticket
from tapete_lobby.storage.scopes import Overlap, of_queue
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.db.database import Database
from tapete_runtime.events.alarm import Alarm

Result = TypeVar("Result")

_MOST_HANDED_OVER = 1000
_MOST_TRIES = 4

_REDONE = Counter(
    "tapete_lobby_writes_redone", "Transactions begun again, since another may have overlapped."
)


class Alarms:
    """Of this replica's jobs. A replica sees to the work that its own writes leave, so these need no hints."""

    def __init__(self) -> None:
        self.table_decided = Alarm()
        self.tournament_table_decided = Alarm()
        self.table_due = Alarm(0.25)
        self.ticket_due = Alarm(0.2)
        self.hold_released = Alarm()
        self.bar_changed = Alarm(1)
        self.feed_grew = Alarm(1)


class LobbyStore:
    """Gives out units of work. A write ends with `seat_players` and `deliver`, then commits and calls `tell_news`."""

    def __init__(
        self,
        db: Database,
        seat_players: Callable[[UnitOfWork], Awaitable[list[PlannedTable]]],
        deliver: Callable[[UnitOfWork], Awaitable[None]],
        tell_news: Callable[[list[Ticket]], None],
    ) -> None:
        self._db = db
        self._seat_players = seat_players
        self._deliver = deliver
        self._tell_news = tell_news
        self.decided: deque[PlannedTable] = deque(maxlen=_MOST_HANDED_OVER)
        """For this replica to open at once. One that is dropped here is found in the store a moment later."""
        self.decided_in_tournaments: deque[PlannedTable] = deque(maxlen=_MOST_HANDED_OVER)
        """The same, but to be opened at an even pace, since a round decides many together."""
        self.alarms = Alarms()
        self.after_write: list[Callable[[UnitOfWork], None]] = []
        """Each is shown every write that commits, so it must be quick."""

    async def transact(
        self,
        scopes: Collection[str],
        work: Callable[[UnitOfWork], Awaitable[Result]],
        patience: float | None = None,
    ) -> Result:
        """Do the work in a write that locks these scopes.

        If it turns out to need another, or a player's row has changed under it, it is undone and run again. So it
        must change nothing but its unit of work. The last try takes the whole store, and cannot overlap anything.
        """
        held = set(scopes)
        for _ in range(_MOST_TRIES):
            try:
                async with self._writing(held, patience) as uow:
                    return await work(uow)
            except Overlap as overlap:
                held.update(overlap.scopes)
                _REDONE.inc()
        async with self.write() as uow:
            return await work(uow)

    def write(self) -> AbstractAsyncContextManager[UnitOfWork]:
        """With the whole store, so every other write waits. It is for what is rare."""
        return self._writing(None, None)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[UnitOfWork]:
        async with self._db.read() as connection:
            yield UnitOfWork(connection)

    @asynccontextmanager
    async def _writing(self, held: set[str] | None, patience: float | None) -> AsyncIterator[UnitOfWork]:
        async with self._db.write(held, patience) as connection:
            uow = UnitOfWork(connection, held)
            yield uow
            uow.need(*map(of_queue, uow.queues_to_match))
            decided = await self._seat_players(uow)
            news = await uow.save()
            await self._deliver(uow)
        if news:
            self._tell_news(news)
        for table in decided:
            (self.decided_in_tournaments if table.queue.startswith(TOURNAMENT) else self.decided).append(
                table
            )
        self._wake_jobs(uow)
        for listener in self.after_write:
            listener(uow)

    def _wake_jobs(self, uow: UnitOfWork) -> None:
        tickets, tables = uow.tickets.known.values(), uow.tables.known.values()
        self.alarms.ticket_due.set(min((each.due_at for each in tickets if each.is_waiting), default=None))
        self.alarms.table_due.set(
            min((each.due_at for each in tables if each.progress != Progress.LIVE), default=None)
        )
        if self.decided:
            self.alarms.table_decided.ring()
        if self.decided_in_tournaments:
            self.alarms.tournament_table_decided.ring()
        if uow.released:
            self.alarms.hold_released.ring()
        if uow.bar_changes:
            self.alarms.bar_changed.ring()
