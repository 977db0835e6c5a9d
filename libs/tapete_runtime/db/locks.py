"""What a write on PostgreSQL locks: its whole store, or only some scopes of it.

A scope is a name for some rows, on which all who write them agree. Locks are always taken in one order, the store's
and then the scopes', sorted, and before anything is read.
"""

import asyncio
import zlib
from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from sqlalchemy import exc

from tapete_runtime.db.statements import Connection

_LOCK_NOT_AVAILABLE = "55P03"
# A frozen process must not keep its locks: the server ends its transaction, and the next replica goes on.
_BEGIN = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '3s'"


class ScopesBusy(Exception):
    """A write ran out of patience before it had its locks. It has done nothing."""


class Locks:
    def __init__(self, schema: str, most_writers: int) -> None:
        self._store_key = zlib.crc32(schema.encode())
        """The one lock of release 0.1.0. A write by scopes shares it, and so never overlaps one of that release."""
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._writers = asyncio.Semaphore(most_writers)

    @asynccontextmanager
    async def turn(self, scopes: Collection[str], patience: float | None) -> AsyncIterator[None]:
        """Wait for the writes of this process first, which takes no connection from those who could use one."""
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(patience):
                    for key in _keys(scopes):
                        await held.enter_async_context(self._turns.setdefault(key, asyncio.Lock()))
                    await held.enter_async_context(self._writers)
            except TimeoutError:
                raise ScopesBusy from None
            yield

    async def begin_whole(self, connection: Connection) -> None:
        await connection.sql(f"{_BEGIN}; SELECT pg_advisory_xact_lock({self._store_key})")

    async def begin(self, connection: Connection, scopes: Collection[str], patience: float | None) -> None:
        calls = [f"pg_advisory_xact_lock({self._store_key >> 1}, {key})" for key in _keys(scopes)]
        locking = "SELECT " + ", ".join([f"pg_advisory_xact_lock_shared({self._store_key})", *calls])
        if patience:
            locking = (
                f"SET LOCAL lock_timeout = {patience * 1000:.0f}; {locking}; SET LOCAL lock_timeout = DEFAULT"
            )
        try:
            await connection.sql(f"{_BEGIN}; {locking}")
        except exc.OperationalError as error:
            if patience and getattr(error.orig, "sqlstate", "") == _LOCK_NOT_AVAILABLE:
                raise ScopesBusy from None
            raise


def _keys(scopes: Collection[str]) -> list[int]:
    """Of 31 bits, as PostgreSQL takes them in pairs. Two scopes with one key only wait for each other."""
    return sorted({zlib.crc32(scope.encode()) >> 1 for scope in scopes})
