"""Running statements on PostgreSQL."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, cast

import psycopg
from pydantic_core import to_json
from sqlalchemy import Executable, LargeBinary, Table, exc
from sqlalchemy.engine import Dialect
from sqlalchemy.ext.asyncio import AsyncConnection

from tapete_runtime.db.compiled import Compiled, kept_if_reused, row_class
from tapete_runtime.db.statements import AnyRow, Connection, OnConflict, Rows
from tapete_runtime.limits.metering import STATEMENT, charge_running

_Cursor = psycopg.AsyncCursor[tuple[Any, ...]]
_ANY_SCHEMA = "schema_of_the_store"
_dialects: dict[object, Dialect] = {}
"""By server version. With `_ANY_SCHEMA`, it lets all the stores of a process share what has been compiled."""


class PostgresConnection(Connection):
    def __init__(self, raw: AsyncConnection, schema: str) -> None:
        super().__init__(raw)
        assert raw.sync_connection
        self._driver = cast(psycopg.AsyncConnection, raw.sync_connection.connection.driver_connection)
        self._dialect = _dialects.setdefault(raw.dialect.server_version_info, raw.dialect)
        self._schema = schema

    async def rows(self, statement: Executable, /, **params: Any) -> Sequence[AnyRow]:
        compiled = _compiled(statement, self._dialect, tuple(params))
        cursor = await self._execute(*self._bound(compiled, params))
        if compiled.row is None:
            compiled.row = row_class(tuple(column.name for column in cursor.description or ()))
        return list(map(compiled.row._make, await cursor.fetchall()))

    async def run(self, statement: Executable, /, **params: Any) -> int:
        compiled = _compiled(statement, self._dialect, tuple(params))
        return (await self._execute(*self._bound(compiled, params))).rowcount

    async def sql(self, text: str, *params: object) -> Sequence[Any]:
        cursor = await self._execute(text, params or None)
        return await cursor.fetchall() if cursor.rownumber is not None else []

    async def allow_long_pauses(self) -> None:
        await self.sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")

    async def _store(self, table: Table, rows: Rows, on_conflict: OnConflict) -> int:
        text = _storing(self._schema, table, tuple(rows[0]), on_conflict)
        return (await self._execute(text, (to_json(rows, bytes_mode="hex").decode(),))).rowcount

    def _bound(self, compiled: Compiled, params: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        text, values = compiled.bound(params)
        return text.replace(_ANY_SCHEMA, self._schema), values

    async def _execute(self, text: str, params: Sequence[object] | Mapping[str, object] | None) -> _Cursor:
        charge_running(STATEMENT)
        try:
            return await self._driver.execute(text, params)
        except psycopg.Error as error:
            if self._driver.closed:
                # Once SQLAlchemy fails on it too, it replaces all its connections, which are likely as dead.
                await self.raw.exec_driver_sql("SELECT 1")
            raise exc.DBAPIError.instance(text, None, error, psycopg.Error, hide_parameters=True) from error
        except BaseException:
            await self.raw.invalidate()  # it may be in the middle of the statement
            raise


@kept_if_reused
def _compiled(statement: Executable, dialect: Dialect, names: tuple[str, ...]) -> Compiled:
    schemas = {None: _ANY_SCHEMA}
    return Compiled(statement, dialect, names, schema_translate_map=schemas, render_schema_translate=True)


@functools.cache
def _storing(schema: str, table: Table, columns: tuple[str, ...], on_conflict: OnConflict) -> str:
    name, listed = f'{schema}."{table.name}"', ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(
        f"decode(encode(\"{c}\", 'escape'), 'hex')" if isinstance(table.c[c].type, LargeBinary) else f'"{c}"'
        for c in columns
    )
    sql = (
        f"INSERT INTO {name} AS stored ({listed})"
        f" SELECT {values} FROM json_populate_recordset(NULL::{name}, %s::json)"
    )
    if on_conflict == "fail":
        return sql
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    sql += f" ON CONFLICT ({key}) DO UPDATE SET " + ", ".join(f'"{c}" = EXCLUDED."{c}"' for c in columns)
    return sql if on_conflict == "replace" else f"{sql} WHERE stored.version + 1 = EXCLUDED.version"
