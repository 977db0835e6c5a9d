"""Running statements, a whole batch of rows at a time, on either database.

Build a statement once, at import, with `bindparam`s: building and compiling one costs more than running it.
"""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Executable, Integer, Row, String, Table, TypeDecorator, bindparam
from sqlalchemy.engine import Dialect
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

Rows = Sequence[Mapping[str, Any]]
AnyRow = Row[*tuple[Any, ...]]
OnConflict = Literal["fail", "replace", "next version"]


class Connection(ABC):
    def __init__(self, raw: AsyncConnection) -> None:
        self.raw = raw
        self.after_commit: list[Callable[[], object]] = []

    @abstractmethod
    async def rows(self, statement: Executable, /, **params: Any) -> Sequence[AnyRow]: ...

    async def row(self, statement: Executable, /, **params: Any) -> AnyRow | None:
        return next(iter(await self.rows(statement, **params)), None)

    async def value(self, statement: Executable, /, **params: Any) -> Any:
        """The first column of the first row, or None."""
        rows = await self.rows(statement, **params)
        return rows[0][0] if rows else None

    @abstractmethod
    async def run(self, statement: Executable, /, **params: Any) -> int:
        """Gives the number of rows changed."""

    @abstractmethod
    async def sql(self, text: str, *params: object) -> Sequence[Any]:
        """In the database's own dialect. Gives its rows, if it has any."""

    async def insert(self, table: Table, rows: Rows) -> None:
        """Every row has the same columns. A conflict is an error."""
        if rows:
            await self._store(table, rows, "fail")

    async def upsert(self, table: Table, rows: Rows) -> None:
        """As `insert`, but a row whose primary key is there already has these columns replaced."""
        if rows:
            await self._store(table, rows, "replace")

    async def upsert_versions(self, table: Table, rows: Rows) -> bool:
        """As `upsert`, but a row replaces only one whose `version` is one less. Tells whether all were stored.

        Rows are locked in the order given, so writers that may overlap sort them.
        """
        return not rows or await self._store(table, rows, "next version") == len(rows)

    @abstractmethod
    async def allow_long_pauses(self) -> None:
        """For a write with seconds of work between two statements, which would be taken for a frozen process."""

    @abstractmethod
    async def _store(self, table: Table, rows: Rows, on_conflict: OnConflict) -> int:
        """Gives the number of rows stored."""


as_json = json.JSONEncoder(separators=(",", ":"), default=lambda raw: rf"\x{raw.hex()}").encode
"""Rows as PostgreSQL's `json_populate_recordset` reads them: one parameter, however many rows there are."""


def among(column: ColumnElement[Any], name: str) -> ColumnElement[bool]:
    """`column IN :name`, for any collection of text or numbers, as one statement that can stay prepared."""
    return _Among(column, bindparam(name, type_=_JsonList())).as_comparison(1, 2)


def has_text(column: ColumnElement[str], name: str) -> ColumnElement[bool]:
    """Its parameter is what `containing` gives."""
    return column.like(bindparam(name, type_=String), escape="/")


def containing(text: str) -> str:
    return "%" + re.sub("[/%_]", r"/\g<0>", text) + "%"


class _JsonList(TypeDecorator[Any]):
    impl = String
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return to_json(list(value)).decode()


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _compile_among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    cast = "::bigint" if isinstance(next(iter(element.clauses)).type, Integer) else ""
    return f"{column} = ANY(ARRAY(SELECT json_array_elements_text({values}::json){cast}))"
