"""Telling when the lobby or the tables have too much to do, and turning new joins away cheaply while they have."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import sqlalchemy as sa

from tapete_lobby.model.tickets import Ticket
from tapete_lobby.storage.schema import paused_games, planned_tables
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UNOPENED, UNSEATED, UnitOfWork
from tapete_rpc.errors import TapeteError, overloaded
from tapete_runtime.batching import Batcher
from tapete_runtime.config.settings import Limits
from tapete_runtime.rpc.backlog import Backlog

_LATE_S, _MOST_LATE = 1, 10
"""Joins can outrun the lobby, or the opening of tables, long before a table replica says that it is full."""
_BACKLOG_S = 0.5

_late_tables = sa.select(sa.func.count()).where(UNOPENED, planned_tables.c.decided_at < sa.bindparam("late"))
_LOAD = sa.select(
    sa.select(sa.func.count()).where(UNSEATED).scalar_subquery(),
    sa.exists().where(UNOPENED, planned_tables.c.stalled) | (_late_tables.scalar_subquery() >= _MOST_LATE),
    sa.exists(sa.select(paused_games)),
)


class Load(NamedTuple):
    waiting: int
    stalled: bool
    any_paused: bool


async def load_of(uow: UnitOfWork) -> Load:
    (row,) = await uow.connection.rows(_LOAD, late=uow.now - _LATE_S * 1000)
    return Load(*row)


class LoadShedder:
    def __init__(self, limits: Limits, store: LobbyStore, backlog: Backlog) -> None:
        self._limits = limits
        self._store = store
        self._backlog = backlog
        self._is_high = False
        self._under_way: dict[object, float] = {}
        """When each join came that is being admitted, oldest first."""
        self._screening = Batcher("players joining", self._screen_all, interval=0.1)

    def refusal(self, waiting: int, stalled: bool) -> TapeteError | None:
        """For a new ticket."""
        most = self._limits.waiting_tickets
        self._is_high = stalled or waiting >= most
        if not self._is_high:
            return None
        refusal = overloaded("tables to open" if stalled else "waiting tickets")
        refusal.metadata = {} if stalled else {"limit": "waiting_tickets", "value": str(most)}
        return refusal

    @asynccontextmanager
    async def admitting(self, ticket: Ticket) -> AsyncIterator[None]:
        if not ticket.tournament and (self._is_high or self._is_slow()):
            await self._screening.submit(ticket)
        self._under_way[key := object()] = time.monotonic()
        try:
            yield
        finally:
            del self._under_way[key]

    def _is_slow(self) -> bool:
        if self._backlog.seconds() > _BACKLOG_S:
            return True
        is_long = len(self._under_way) >= _MOST_LATE
        return is_long and time.monotonic() - next(iter(self._under_way.values())) > _LATE_S

    async def _screen_all(self, tickets: list[Ticket]) -> list[TapeteError | None]:
        """On a read alone, since the writer and the tables are busy. A repeated request is let through."""
        async with self._store.read() as uow:
            waiting, stalled, _ = await load_of(uow)
            found = await uow.tickets_of(
                [each.player for each in tickets], [each.request for each in tickets]
            )
        repeats, slow = {ticket.request for ticket in found}, self._is_slow()
        return [
            None
            if ticket.request in repeats
            else self.refusal(waiting, stalled) or (overloaded("players joining") if slow else None)
            for ticket in tickets
        ]
