"""Every tally as it stood when a period opened, read while matches go on being counted."""

from collections.abc import AsyncIterator, Mapping

import sqlalchemy as sa

from tapete_jackpot.schema import earlier_tallies, tallies
from tapete_runtime.db.database import Database
from tapete_runtime.db.paging import Paged
from tapete_runtime.db.statements import Connection, among
from tapete_runtime.export.periods import open_period

_period = sa.bindparam("opening", type_=sa.BigInteger)
_KEPT = sa.select(earlier_tallies.c.player).where(
    among(earlier_tallies.c.player, "players"), earlier_tallies.c.period == _period
)
_before_next_change = (
    sa.select(earlier_tallies.c.record)
    .where(earlier_tallies.c.player == tallies.c.player, earlier_tallies.c.period >= _period)
    .order_by(earlier_tallies.c.period)
    .limit(1)
    .scalar_subquery()
)
_then = sa.select(tallies.c.player, sa.func.coalesce(_before_next_change, tallies.c.record).label("record"))
_ON_SQLITE = Paged(_then, tallies.c.player)
_ON_POSTGRES = Paged(_then, tallies.c.player, collation="C")


async def keep_earlier_tallies(connection: Connection, records: Mapping[str, str]) -> None:
    """In the write that changes these players' tallies. `records` are as they were, and empty for a new player."""
    if records and (period := await open_period(connection)) > 1:
        kept = {row.player for row in await connection.rows(_KEPT, players=records, opening=period)}
        rows = [{"player": each, "period": period, "record": records[each]} for each in records.keys() - kept]
        await connection.insert(earlier_tallies, rows)


async def tallies_at(db: Database, period: int) -> AsyncIterator[str]:
    """For a period that opened after the upgrade was finished, since replicas of 0.1.0 keep no earlier tallies."""
    async for row in (_ON_POSTGRES if db.is_postgres else _ON_SQLITE).rows(db, "", opening=period):
        if row.record:
            yield row.record
