"""Keeping connections checked out of SQLAlchemy's pool, since a checkout and its return cost as much as a statement."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine


class OpenConnections:
    """The pool still makes, limits and repairs them: one goes back after an error, or if someone waits there."""

    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self._idle: list[AsyncConnection] = []
        self._waiting = 0

    @asynccontextmanager
    async def one(self) -> AsyncIterator[AsyncConnection]:
        """A block that does not raise must leave no transaction open."""
        idle = self._idle
        connection = idle.pop() if idle else await self._check_out()
        is_kept = False
        try:
            yield connection
            is_kept = idle is self._idle and not (self._waiting or connection.invalidated)
        finally:
            if is_kept:
                idle.append(connection)
            else:
                await asyncio.shield(connection.close())

    async def give_back(self) -> None:
        """All of them, so that the pool can replace them. Those in use follow when their blocks end."""
        idle, self._idle = self._idle, []
        await asyncio.shield(asyncio.gather(*(connection.close() for connection in idle)))

    async def _check_out(self) -> AsyncConnection:
        self._waiting += 1
        try:
            return await self._engine.connect()
        finally:
            self._waiting -= 1
