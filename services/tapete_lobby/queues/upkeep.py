"""What the passing of time asks of the queues: renewing attended tickets, and matching when a wait runs out."""

import sqlalchemy as sa

from tapete_lobby.model.tickets import TOURNAMENT, Ticket
from tapete_lobby.queues.ticket_watchers import TicketWatchers
from tapete_lobby.storage.batched_writes import BatchedWrites
from tapete_lobby.storage.schema import tickets, tournaments
from tapete_lobby.storage.scopes import of_queue
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UNSEATED, WAITING, UnitOfWork
from tapete_runtime.db.statements import among
from tapete_runtime.events.alarm import Alarm

_MOST_SWEPT = 1000
_DUE = sa.select(tickets.c.queue).where(WAITING, tickets.c.due_at <= sa.bindparam("now")).limit(_MOST_SWEPT)
_NEXT_DUE = sa.select(sa.func.min(tickets.c.due_at)).where(WAITING)
_TOURNAMENTS_DUE = sa.select((TOURNAMENT + tournaments.c.id).label("queue")).where(
    tournaments.c.due_at <= sa.bindparam("now")
)
_NEXT_TOURNAMENT_DUE = sa.select(sa.func.min(tournaments.c.due_at))
_RENEW = (
    tickets.update().where(UNSEATED, among(tickets.c.id, "ids")).values(attended_until=sa.bindparam("until"))
)


class Upkeep:
    def __init__(self, store: LobbyStore, watchers: TicketWatchers, tournament_due: Alarm) -> None:
        self._tournament_due = tournament_due
        self._store = store
        self._watchers = watchers
        self._matches = BatchedWrites("queues to match", store, self._match_all)
        self._renewals = BatchedWrites("tickets to renew", store, self._renew_all)

    async def match_due_queues(self) -> None:
        """Match the queues in which a wait, a countdown or a ticket has run out."""
        await self._match_due(_NEXT_DUE, _DUE, self._store.alarms.ticket_due)

    async def match_due_tournaments(self) -> None:
        await self._match_due(_NEXT_TOURNAMENT_DUE, _TOURNAMENTS_DUE, self._tournament_due)

    async def renew_watched(self) -> None:
        await self.renew(self._watchers.watched())

    async def renew(self, attended: list[Ticket]) -> None:
        by_queue: dict[str, list[str]] = {}
        for ticket in attended:
            by_queue.setdefault(ticket.queue, []).append(ticket.id)
        await self._renewals.submit_each((ids, of_queue(queue)) for queue, ids in by_queue.items())

    async def _match_due(self, soonest: sa.Executable, queues: sa.Executable, alarm: Alarm) -> None:
        async with self._store.read() as uow:
            next_due = await uow.connection.value(soonest)
            is_due = next_due is not None and next_due <= uow.now
            due = {row.queue for row in await uow.connection.rows(queues, now=uow.now)} if is_due else ()
        await self._matches.submit_each((queue, of_queue(queue)) for queue in due)
        alarm.set(next_due)  # if that has passed, the next run finds the one after

    async def _match_all(self, uow: UnitOfWork, queues: list[str]) -> list[None]:
        uow.queues_to_match.update(queues)
        return [None] * len(queues)

    async def _renew_all(self, uow: UnitOfWork, groups: list[list[str]]) -> list[None]:
        ids = [key for group in groups for key in group]
        await uow.connection.run(_RENEW, ids=ids, until=self._watchers.until(uow.now))
        return [None] * len(groups)
