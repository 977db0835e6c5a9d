"""Reading a long result a page at a time, holding no connection in between."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

import sqlalchemy as sa

from tapete_runtime.db.database import Database
from tapete_runtime.db.statements import AnyRow


class Paged:
    """A query's rows in the order of `key`, a column of theirs that no two share."""

    size = 2000

    def __init__(self, query: sa.Select[*tuple[Any, ...]], key: sa.Column[Any], collation: str = "") -> None:
        order = key.collate(collation) if collation else key
        self._query = query.where(order > sa.bindparam("after")).order_by(order).limit(sa.bindparam("most"))
        self._key = key.name

    async def page(self, db: Database, after: int | str, **params: Any) -> Sequence[AnyRow]:
        async with db.read() as connection:
            return await connection.rows(self._query, after=after, most=self.size, **params)

    async def pages(self, db: Database, after: int | str, **params: Any) -> AsyncIterator[Sequence[AnyRow]]:
        """None is empty."""
        while page := await self.page(db, after, **params):
            yield page
            if len(page) < self.size:
                return
            after = getattr(page[-1], self._key)

    async def rows(self, db: Database, after: int | str, **params: Any) -> AsyncIterator[AnyRow]:
        async for page in self.pages(db, after, **params):
            for row in page:
                yield row
