"""Running statements, a whole batch of rows at a time, on either database.

Build a statement once, at import, with `bindparam`s: building one costs more than running it.
"""

import functools
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Executable, Integer, Row, String, Table, TypeDecorator, bindparam
from sqlalchemy.dialects import sqlite
from sqlalchemy.engine import Dialect
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

Rows = Sequence[Mapping[str, Any]]
AnyRow = Row[*tuple[Any, ...]]


class Connection:
    def __init__(self, raw: AsyncConnection, schema: str | None) -> None:
        self.raw = raw
        self.schema = schema
        self.after_commit: list[Callable[[], object]] = []

    async def rows(self, statement: Executable, /, **params: Any) -> Sequence[AnyRow]:
        return (await self.raw.execute(statement, params)).all()

    async def row(self, statement: Executable, /, **params: Any) -> AnyRow | None:
        return (await self.raw.execute(statement, params)).first()

    async def value(self, statement: Executable, /, **params: Any) -> Any:
        """The first column of the first row, or None."""
        return (await self.raw.execute(statement, params)).scalar()

    async def run(self, statement: Executable, /, **params: Any) -> int:
        """Gives the number of rows changed."""
        return (await self.raw.execute(statement, params)).rowcount

    async def insert(self, table: Table, rows: Rows) -> None:
        """Every row has the same columns. A conflict is an error."""
        await self._store(table, rows, replace=False)

    async def upsert(self, table: Table, rows: Rows) -> None:
        """As `insert`, but a row whose primary key is there already has these columns replaced."""
        await self._store(table, rows, replace=True)

    async def allow_long_pauses(self) -> None:
        """For a write with seconds of work between two statements, which would be taken for a frozen process."""
        if self.schema:
            await self.raw.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")

    async def _store(self, table: Table, rows: Rows, *, replace: bool) -> None:
        if not rows:
            return
        if self.schema is None:
            await self.raw.execute(_sqlite_store(table, tuple(rows[0]), replace), rows)
        else:
            await self.raw.exec_driver_sql(
                _postgres_store(self.schema, table, tuple(rows[0]), replace), (as_json(rows),)
            )


as_json = json.JSONEncoder(separators=(",", ":"), default=lambda raw: rf"\x{raw.hex()}").encode
"""Rows as PostgreSQL's `json_populate_recordset` reads them: one parameter, however many rows there are."""


@functools.cache
def _postgres_store(schema: str, table: Table, columns: tuple[str, ...], replace: bool) -> str:
    name, listed = f'{schema}."{table.name}"', ", ".join(f'"{column}"' for column in columns)
    sql = (
        f"INSERT INTO {name} ({listed}) SELECT {listed} FROM json_populate_recordset(NULL::{name}, %s::json)"
    )
    if not replace:
        return sql
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    return f"{sql} ON CONFLICT ({key}) DO UPDATE SET " + ", ".join(f'"{c}" = EXCLUDED."{c}"' for c in columns)


@functools.cache
def _sqlite_store(table: Table, columns: tuple[str, ...], replace: bool) -> Executable:
    insert = sqlite.insert(table)
    if not replace:
        return insert
    changed = {column: insert.excluded[column] for column in columns}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changed)


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """`column IN :name`, for any collection of text or numbers, as one statement that can stay prepared."""
    return _Among(column, bindparam(name, type_=_JsonList())).as_comparison(1, 2)


class _JsonList(TypeDecorator[Any]):
    impl = String
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return as_json(list(value))


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _compile_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    cast = "::bigint" if isinstance(next(iter(element.clauses)).type, Integer) else ""
    return f"{column} = ANY(ARRAY(SELECT json_array_elements_text({values}::json){cast}))"
