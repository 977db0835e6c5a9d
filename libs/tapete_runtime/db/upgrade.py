"""Finishing the upgrade from 0.1.0, whose replicas cannot handle newer rules, transfers and records.

A migration only adds, so both releases can run on one store. What is new stays off until the upgrade is finished,
which raises `oldest_reader` and so keeps 0.1.0 from starting again.
"""

from collections.abc import Awaitable, Callable

import sqlalchemy as sa
from grpc import StatusCode

from tapete_rpc.errors import TapeteError
from tapete_runtime.clock import now_ms
from tapete_runtime.db.database import REVISION, Database
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.schema import oldest_reader
from tapete_runtime.db.statements import Connection

OLD_REPLICAS = "OLD_REPLICAS"
FINISH = (
    oldest_reader.update()
    .where(oldest_reader.c.revision < REVISION)
    .values(revision=REVISION, finished_at=sa.bindparam("at"))
)

_FINISHED_AT = sa.select(oldest_reader.c.finished_at).where(oldest_reader.c.revision >= REVISION)
_OLD_CONNECTIONS = (
    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s LIMIT 1"
)

Step = Callable[[Connection, str, str], Awaitable[None]]
"""Given the transaction that finishes the upgrade, who does it, and why."""


async def is_finished(connection: Connection) -> bool:
    return await connection.value(_FINISHED_AT) is not None


class Upgrade:
    """One service's upgrade, as a replica knows it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.steps: list[Step] = []
        self.finished_at: int | None = None
        """None until `refresh` finds it finished. A write that must be exact asks `is_finished` instead."""

    async def refresh(self) -> None:
        if self.finished_at is None:
            async with self._db.read() as connection:
                self.finished_at = await connection.value(_FINISHED_AT)

    async def require(self, what: str) -> None:
        """Refuse something that a replica of 0.1.0 would not honour, while one may still be running."""
        await self.refresh()
        if self.finished_at is None:
            sentence = f"The operator must finish upgrading this server before you can use {what}."
            raise TapeteError(StatusCode.FAILED_PRECONDITION, "UPGRADE_UNFINISHED", sentence)

    async def has_old_replicas(self) -> bool:
        """They name their connections by the schema alone. A SQLite store never has a second server."""
        if not self._db.is_postgres:
            return False
        async with self._db.read() as connection:
            return bool(await connection.sql(_OLD_CONNECTIONS, self._db.schema))

    async def finish(self, who: str, why: str) -> bool:
        """Tells whether this call did it."""
        await self.refresh()
        if self.finished_at is not None:
            return False
        if await self.has_old_replicas():
            sentence = (
                f"A {self._db.service} replica of 0.1.0 is still connected to the database. Stop it first."
            )
            raise TapeteError(StatusCode.FAILED_PRECONDITION, OLD_REPLICAS, sentence)
        async with self._db.write() as connection:
            if is_new := not await is_finished(connection):
                await connection.allow_long_pauses()
                for step in self.steps:
                    await step(connection, who, why)
                await connection.run(FINISH, at=now_ms())
                await record_change(connection, who, "finish upgrade", self._db.service, why)
        await self.refresh()
        return is_new
