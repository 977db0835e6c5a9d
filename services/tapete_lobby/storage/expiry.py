"""Deleting the rows that have been kept for long enough."""

import sqlalchemy as sa

from tapete_runtime.clock import now_ms
from tapete_runtime.db.database import Database

_MOST_SWEPT = 1000


class Expiry:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._rules: list[tuple[sa.Executable, int]] = []

    def add(self, time: sa.Column[int], kept_ms: int = 0) -> None:
        """A row is deleted once this long has passed since its time, a column that must have an index."""
        key = list(time.table.primary_key)
        due = sa.select(*key).where(time <= sa.bindparam("latest")).limit(_MOST_SWEPT)
        deleting = time.table.delete().where(sa.tuple_(*key).in_(due.with_for_update(skip_locked=True)))
        self._rules.append((deleting, kept_ms))

    async def delete_expired(self) -> None:
        for statement, kept_ms in self._rules:
            deleted = _MOST_SWEPT
            while deleted == _MOST_SWEPT:
                async with self._db.write_one() as connection:
                    deleted = await connection.run(statement, latest=now_ms() - kept_ms)
