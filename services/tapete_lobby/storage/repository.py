"""Rows loaded as objects, changed in plain Python, and written back in one statement."""

import functools
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Generic, Protocol, TypeVar

import sqlalchemy as sa

from tapete_runtime.db.statements import Connection, among


class Keyed(Protocol):
    id: str


Item = TypeVar("Item", bound=Keyed)


class Repository(Generic[Item]):
    """The rows of one SQL table that a transaction has loaded, as dataclasses with its columns.

    The key must be `id`. A row that is loaded twice is one object.
    """

    def __init__(self, connection: Connection, table: sa.Table, kind: Callable[..., Item]) -> None:
        self._connection = connection
        self._table = table
        self._kind = kind
        self._stored: dict[str, dict[str, Any]] = {}
        self.known: dict[str, Item] = {}

    async def load(self, statement: sa.Executable, /, **params: Any) -> list[Item]:
        rows = await self._connection.rows(statement, **params)
        names = rows[0]._fields if rows else ()
        for row in rows:
            if row.id not in self.known:
                stored = self._stored[row.id] = dict(zip(names, row, strict=True))
                self.known[row.id] = self._kind(**stored)
        return [self.known[row.id] for row in rows]

    async def having(self, column: str, values: Collection[str]) -> list[Item]:
        """The stored rows whose `column` is one of these."""
        return await self.load(_having(self._table, column), values=values) if values else []

    async def by_id(self, ids: Iterable[str]) -> dict[str, Item]:
        wanted = set(ids)
        await self.having("id", wanted - self.known.keys())
        return {key: self.known[key] for key in wanted if key in self.known}

    async def get(self, key: str) -> Item | None:
        return (await self.by_id([key])).get(key)

    def add(self, item: Item) -> Item:
        """Gives the one that is known already, if there is one."""
        return self.known.setdefault(item.id, item)

    def stored(self, key: str) -> Mapping[str, Any]:
        """The row as it was loaded. It is empty if none was."""
        return self._stored.get(key, {})

    def changed(self) -> list[Item]:
        return [item for key, item in self.known.items() if vars(item) != self._stored.get(key)]

    async def save(self, without: Collection[str] = ()) -> None:
        """`without` names the rows to delete."""
        if without:
            await self._connection.run(deleting(self._table), ids=without)
        await self._connection.upsert(
            self._table, [vars(item) for item in self.changed() if item.id not in without]
        )


@functools.cache
def _having(table: sa.Table, column: str) -> sa.Executable:
    return sa.select(table).where(among(table.c[column], "values"))


@functools.cache
def deleting(table: sa.Table) -> sa.Executable:
    return table.delete().where(among(table.c.id, "ids"))
