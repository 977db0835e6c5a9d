"""A service's own store: a PostgreSQL schema, or a SQLite file."""

import asyncio
import time
from collections.abc import AsyncIterator, Collection
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

import structlog
from sqlalchemy import URL, event, exc
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from tapete_runtime.config.settings import Settings
from tapete_runtime.db.failover.primary import Primary
from tapete_runtime.db.failover.url import hosts_in, parameters_of
from tapete_runtime.db.failures import Cause, StoreFailure, failure_of
from tapete_runtime.db.locks import Locks
from tapete_runtime.db.open_connections import OpenConnections
from tapete_runtime.db.postgres import PostgresConnection
from tapete_runtime.db.sqlite import SqliteConnection
from tapete_runtime.db.statements import Connection
from tapete_runtime.jobs import note_progress

REVISION = 2
"""Of this release's stores."""
_POOL_SIZE = 8
_MOST_WRITERS = 5
"""By scopes, at once. The other connections are left for reading."""
_LOST_CONNECTIONS = {
    "connect_timeout": 2,
    "keepalives_idle": 1,
    "keepalives_interval": 1,
    "keepalives_count": 3,
    "tcp_user_timeout": 3000,
}
"""A host that vanishes is left after 3 s. One that is only busy is not, since its kernel still answers."""
_LOST_CLIENTS = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_user_timeout = 30000"
"""Or the sessions of a replica whose host has vanished would fill the server's places for two hours."""
_SQLITE_SYNC = "FULL"

_log = structlog.get_logger()


class Database:
    def __init__(self, settings: Settings, service: str) -> None:
        self.service = service
        self.is_postgres = bool(settings.database_url)
        self.schema = f"{settings.namespace}_{service}" if self.is_postgres else None
        self.file = settings.data / f"{service}.sqlite"
        """Used only without PostgreSQL."""
        self.place = f"the schema {self.schema}" if self.is_postgres else str(self.file)
        self._primary: Primary | None = None
        self.engine = self._postgres(settings) if self.is_postgres else self._sqlite()
        self.failures: dict[Cause, tuple[float, StoreFailure]] = {}
        """The latest of each cause, with its monotonic time."""
        self._writer = asyncio.Lock()
        self._locks = Locks(self.schema, _MOST_WRITERS) if self.schema else None
        self._connections = OpenConnections(self.engine)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        """Each statement stands alone. Raises a StoreFailure while the store cannot be used."""
        try:
            async with self._connections.one() as connection:
                yield (
                    PostgresConnection(connection, self.schema)
                    if self.schema
                    else SqliteConnection(connection)
                )
        except (exc.DBAPIError, exc.TimeoutError) as error:
            if (failure := failure_of(self.service, error)) is None:
                raise
            self.failures[failure.cause] = time.monotonic(), failure
            if self._primary and failure.cause in (Cause.UNREACHABLE, Cause.READ_ONLY):
                self._primary.doubt()
            await self._connections.give_back()
            if failure.cause is Cause.READ_ONLY:
                await self.engine.dispose()  # these connections would stay so, as on a former primary
            raise failure from error
        note_progress()

    @asynccontextmanager
    async def write(
        self, scopes: Collection[str] | None = None, patience: float | None = None
    ) -> AsyncIterator[Connection]:
        """A transaction that no other of this service overlaps, on any replica. Make no call inside it.

        So what it reads stays true until it commits, and a counter that it raises is in commit order. After a
        passing error it may or may not have committed.

        With `scopes`, that holds only for their rows: on PostgreSQL it overlaps writes that have other scopes. It
        raises ScopesBusy if it has waited `patience` seconds for one.
        """
        locks = self._locks
        turn = self._writer if scopes is None or locks is None else locks.turn(scopes, patience)
        async with turn, self.read() as connection:
            if locks is None:
                await connection.sql("BEGIN IMMEDIATE")
            elif scopes is None:
                await locks.begin_whole(connection)
            else:
                await locks.begin(connection, scopes, patience)
            yield connection
            await connection.sql("COMMIT")
        while connection.after_commit:  # emptied, since a step that holds the connection makes a cycle
            try:
                connection.after_commit.pop(0)()
            except Exception:  # the write has happened, so its caller and the other steps must go on
                _log.exception("a step after a commit failed", service=self.service)

    def write_one(self) -> AbstractAsyncContextManager[Connection]:
        """For statements that are each safe alone. On PostgreSQL they wait for no other writer."""
        return self.read() if self.is_postgres else self.write()

    async def close(self) -> None:
        await self._connections.give_back()
        await self.engine.dispose()
        if self._primary:
            await self._primary.close()

    def _postgres(self, settings: Settings) -> AsyncEngine:
        defaults: dict[str, Any] = {**_LOST_CONNECTIONS, "application_name": f"{self.schema}/{REVISION}"}
        hosts = [defaults | host for host in hosts_in(parameters_of(settings.database_url))]
        self._primary = Primary(hosts) if len(hosts) > 1 else None
        engine = _engine(
            URL.create("postgresql+psycopg"),
            connect_args={"async_creator_fn": self._primary.connect} if self._primary else hosts[0],
            execution_options={"schema_translate_map": {None: self.schema}},
            use_native_hstore=False,
        )

        @event.listens_for(engine.sync_engine, "connect")
        def keep_to_indexes(connection: Any, _: Any) -> None:
            """A prepared statement keeps the plan that it got while its table was small, until the next ANALYZE.

            Without JIT, because the penalty on a scan that is needed would set that off.
            """
            cursor = connection.cursor()
            cursor.execute(f"SET enable_seqscan = off; SET jit = off; {_LOST_CLIENTS}")
            cursor.close()
            connection.commit()

        return engine

    def _sqlite(self) -> AsyncEngine:
        engine = _engine(URL.create("sqlite+aiosqlite", database=str(self.file)))

        @event.listens_for(engine.sync_engine, "connect")
        def make_durable(connection: Any, _: Any) -> None:
            cursor = connection.cursor()
            for pragma in ("busy_timeout = 10000", "journal_mode = WAL", f"synchronous = {_SQLITE_SYNC}"):
                cursor.execute(f"PRAGMA {pragma}")
            cursor.close()

        return engine


def _engine(url: URL, **options: Any) -> AsyncEngine:
    """Transactions are begun by hand, to take the lock in the same round trip. The pool rolls back an open one."""
    return create_async_engine(
        url,
        isolation_level="AUTOCOMMIT",
        pool_size=_POOL_SIZE,
        max_overflow=0,
        pool_timeout=5,
        pool_use_lifo=True,
        hide_parameters=True,
        **options,
    )
