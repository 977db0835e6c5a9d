"""Running statements on SQLite. Each call of aiosqlite's goes to a thread and back, so they are kept few."""

import asyncio
import functools
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, cast

import aiosqlite
from sqlalchemy import Executable, Table, exc
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from tapete_runtime.db.compiled import Compiled, kept_if_reused, row_class
from tapete_runtime.db.statements import AnyRow, Connection, OnConflict, Rows
from tapete_runtime.limits.metering import STATEMENT, charge_running

_DIALECT = sqlite.dialect(dbapi=sqlite3)


class SqliteConnection(Connection):
    def __init__(self, raw: AsyncConnection) -> None:
        super().__init__(raw)
        assert raw.sync_connection
        self._driver = cast(aiosqlite.Connection, raw.sync_connection.connection.driver_connection)

    async def rows(self, statement: Executable, /, **params: Any) -> Sequence[AnyRow]:
        compiled = _compiled(statement, tuple(params))
        text, values = compiled.bound(params)
        async with self._running(text):
            if compiled.row:
                found = await self._driver.execute_fetchall(text, values)
            else:
                async with self._driver.execute(text, values) as cursor:
                    compiled.row = row_class(tuple(column[0] for column in cursor.description))
                    found = await cursor.fetchall()
        return [compiled.read(row) for row in found]

    async def run(self, statement: Executable, /, **params: Any) -> int:
        text, values = _compiled(statement, tuple(params)).bound(params)
        async with self._running(text), self._driver.execute(text, values) as cursor:
            if cursor.description:
                await cursor.fetchall()  # rows that are returned are counted only once they are read
            return cursor.rowcount

    async def sql(self, text: str, *params: object) -> Sequence[Any]:
        async with self._running(text):
            return list(await self._driver.execute_fetchall(text, params))

    async def allow_long_pauses(self) -> None:
        """SQLite never ends a transaction by itself."""

    async def _store(self, table: Table, rows: Rows, on_conflict: OnConflict) -> int:
        texts, values = zip(*map(_storing(table, tuple(rows[0]), on_conflict).bound, rows), strict=True)
        async with self._running(texts[0]), self._driver.executemany(texts[0], values) as cursor:
            return cursor.rowcount

    @asynccontextmanager
    async def _running(self, text: str) -> AsyncIterator[None]:
        charge_running(STATEMENT)
        try:
            yield
        except sqlite3.Error as error:
            raise exc.DBAPIError.instance(text, None, error, sqlite3.Error, hide_parameters=True) from error
        except asyncio.CancelledError:
            try:
                # Closing is not enough: a cursor with unread rows would keep the write lock until it is collected.
                with suppress(sqlite3.Error, ValueError):
                    if self._driver.in_transaction:
                        await self._driver.rollback()
            finally:
                await self.raw.invalidate()  # it may be in the middle of the statement
            raise


class _Compiled(Compiled):
    """Also converts the values that SQLite has no type for, such as booleans."""

    def __init__(self, statement: Any, names: tuple[str, ...]) -> None:
        super().__init__(statement, _DIALECT, names)
        self._readers: list[tuple[int, Callable[[Any], Any]]] = [
            (place, convert)
            for place, column in enumerate(getattr(statement, "exported_columns", ()))
            if (convert := column.type.dialect_impl(_DIALECT).result_processor(_DIALECT, None))
        ]

    def read(self, stored: Any) -> Any:
        values = list(stored)
        for place, convert in self._readers:
            values[place] = convert(values[place])
        return self.row._make(values)


_compiled = kept_if_reused(_Compiled)


@functools.cache
def _storing(table: Table, columns: tuple[str, ...], on_conflict: OnConflict) -> Compiled:
    insert = sqlite.insert(table).inline()
    if on_conflict != "fail":
        changed = {column: insert.excluded[column] for column in columns}
        follows = table.c.version + 1 == insert.excluded.version if on_conflict == "next version" else None
        insert = insert.on_conflict_do_update(list(table.primary_key), set_=changed, where=follows)
    return Compiled(insert, _DIALECT, columns)
