"""Starting a process's clock no earlier than its store's last record, should the machine's clock be behind."""

from collections.abc import Sequence

import sqlalchemy as sa

from tapete_runtime.clock import go_on_from
from tapete_runtime.db.database import Database
from tapete_runtime.db.schema import changes, periods

_IN_EVERY_STORE = (sa.select(sa.func.max(periods.c.cut_at)), sa.select(sa.func.max(changes.c.at)))


async def go_on_from_the_store(db: Database, latest_times: Sequence[sa.Executable]) -> None:
    async with db.read() as connection:
        times = [await connection.value(each) for each in (*_IN_EVERY_STORE, *latest_times)]
    for stored in sorted(filter(None, times), reverse=True):
        go_on_from(stored, db.service)
