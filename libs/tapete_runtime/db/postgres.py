"""Running statements on PostgreSQL. SQLAlchemy compiles them and pools the connections, and psycopg runs them.

Running one through SQLAlchemy as well costs over twice the CPU, and statements are most of what a lobby does.
"""

import functools
from collections import namedtuple
from collections.abc import Mapping, Sequence
from typing import Any, cast

import psycopg
from pydantic_core import to_json
from sqlalchemy import Executable, LargeBinary, Table, exc
from sqlalchemy.engine import Dialect
from sqlalchemy.ext.asyncio import AsyncConnection

from tapete_runtime.db.statements import AnyRow, Connection, OnConflict, Rows
from tapete_runtime.limits.metering import STATEMENT, charge_running

_Cursor = psycopg.AsyncCursor[tuple[Any, ...]]


class PostgresConnection(Connection):
    def __init__(self, raw: AsyncConnection, schema: str) -> None:
        super().__init__(raw)
        assert raw.sync_connection
        self._driver = cast(psycopg.AsyncConnection, raw.sync_connection.connection.driver_connection)
        self._schema = schema

    async def rows(self, statement: Executable, /, **params: Any) -> Sequence[AnyRow]:
        compiled = _compiled(statement, self.raw.dialect, self._schema, tuple(params))
        return await compiled.rows_of(await self._execute(*compiled.bound(params)))

    async def run(self, statement: Executable, /, **params: Any) -> int:
        compiled = _compiled(statement, self.raw.dialect, self._schema, tuple(params))
        return (await self._execute(*compiled.bound(params))).rowcount

    async def sql(self, text: str, *params: object) -> Sequence[Any]:
        cursor = await self._execute(text, params or None)
        return await cursor.fetchall() if cursor.rownumber is not None else []

    async def allow_long_pauses(self) -> None:
        await self.sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")

    async def _store(self, table: Table, rows: Rows, on_conflict: OnConflict) -> int:
        text = _storing(self._schema, table, tuple(rows[0]), on_conflict)
        return (await self._execute(text, (to_json(rows, bytes_mode="hex").decode(),))).rowcount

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


class _Compiled:
    def __init__(self, statement: Any, dialect: Dialect, schema: str, names: tuple[str, ...]) -> None:
        self._compiled = compiled = statement.compile(
            dialect=dialect,
            column_keys=names,
            schema_translate_map={None: schema},
            render_schema_translate=True,
        )
        self._converters = {
            name: convert
            for bind, name in compiled.bind_names.items()
            if not bind.expanding and (convert := bind.type.dialect_impl(dialect).bind_processor(dialect))
        }
        self._row: Any = None

    def bound(self, params: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        if self._compiled.post_compile_params:
            expanded = self._compiled.construct_expanded_state(params)
            text, values = expanded.statement, expanded.parameters
        else:
            text, values = self._compiled.string, self._compiled.construct_params(params)
        return text, values | {name: convert(values[name]) for name, convert in self._converters.items()}

    async def rows_of(self, cursor: _Cursor) -> list[AnyRow]:
        if self._row is None:
            self._row = _row_class(tuple(column.name for column in cursor.description or ()))
        return list(map(self._row._make, await cursor.fetchall()))


_compiled = functools.lru_cache(500)(_Compiled)


@functools.cache
def _row_class(columns: tuple[str, ...]) -> Any:
    return namedtuple("Row", columns, rename=True)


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
