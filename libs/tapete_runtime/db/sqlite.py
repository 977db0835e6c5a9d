"""Running statements on SQLite."""

import functools
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Executable, Table
from sqlalchemy.dialects import sqlite

from tapete_runtime.db.statements import AnyRow, Connection, OnConflict, Rows
from tapete_runtime.limits.metering import STATEMENT, charge_running


class SqliteConnection(Connection):
    async def rows(self, statement: Executable, /, **params: Any) -> Sequence[AnyRow]:
        charge_running(STATEMENT)
        return (await self.raw.execute(statement, params)).all()

    async def run(self, statement: Executable, /, **params: Any) -> int:
        charge_running(STATEMENT)
        return (await self.raw.execute(statement, params)).rowcount

    async def sql(self, text: str, *params: object) -> Sequence[Any]:
        charge_running(STATEMENT)
        result = await self.raw.exec_driver_sql(text, params)
        return result.all() if result.returns_rows else []

    async def allow_long_pauses(self) -> None:
        """SQLite never ends a transaction by itself."""

    async def _store(self, table: Table, rows: Rows, on_conflict: OnConflict) -> int:
        charge_running(STATEMENT)
        return (await self.raw.execute(_storing(table, tuple(rows[0]), on_conflict), rows)).rowcount


@functools.cache
def _storing(table: Table, columns: tuple[str, ...], on_conflict: OnConflict) -> Executable:
    insert = sqlite.insert(table)
    if on_conflict == "fail":
        return insert
    changed = {column: insert.excluded[column] for column in columns}
    follows = table.c.version + 1 == insert.excluded.version if on_conflict == "next version" else None
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changed, where=follows)
