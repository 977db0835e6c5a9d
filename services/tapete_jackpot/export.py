"""The jackpot's part of an export."""

import json
from collections.abc import AsyncIterator
from typing import Any

import sqlalchemy as sa

from tapete_jackpot.past_tallies import tallies_at
from tapete_jackpot.schema import carried, journal, pools, tallies, waiting
from tapete_jackpot.store import LAST_POSITION, RULINGS_KEY
from tapete_log.export_format import FIRST_FORMAT, Header, Part
from tapete_runtime.db.database import Database
from tapete_runtime.db.paging import Paged
from tapete_runtime.db.statements import Connection, among
from tapete_runtime.db.upgrade import is_finished
from tapete_runtime.export.periods import period_numbered

_period = sa.bindparam("opening", type_=sa.BigInteger)
_state = sa.union_all(
    sa.select(_period, "pool:" + pools.c.pool, pools.c.record),
    sa.select(_period, "waiting:" + waiting.c.table_id, waiting.c.record),
    sa.select(_period, journal.c.key, journal.c.record).where(journal.c.key == RULINGS_KEY),
)
_CARRY = carried.insert().from_select(["period", "name", "record"], _state)
_CARRY_TALLIES = carried.insert().from_select(
    ["period", "name", "record"], sa.select(_period, "tally:" + tallies.c.player, tallies.c.record)
)
_carried = sa.select(carried).where(carried.c.period == _period)
_CARRIED = Paged(_carried, carried.c.name)
_WAITING = "waiting:"
"""The records go by name: `pool:`, `rulings:`, `tally:`, and then these."""
_UP_TO_WAITING = Paged(_carried.where(carried.c.name < _WAITING), carried.c.name)
# With no condition or order on the position, so that it is sure to take the small index.
_MOVED = sa.select(journal.c.position).where(journal.c.moved_at >= sa.bindparam("since"))
_records = sa.select(journal.c.position, journal.c.record)
_CHOSEN = Paged(_records.where(among(journal.c.position, "positions")), journal.c.position)
_up_to_cut = journal.c.position <= sa.bindparam("cut")
_OWN = Paged(_records.where(_up_to_cut), journal.c.position)
_OLDEST_CAUSE = sa.select(sa.func.min(journal.c.caused_at)).where(
    journal.c.position > sa.bindparam("opened"), _up_to_cut
)


async def oldest_cause(connection: Connection, after: int, up_to: int = 2**62) -> int | None:
    """Of the records between two positions."""
    oldest: int | None = await connection.value(_OLDEST_CAUSE, opened=after, cut=up_to)
    return oldest


class JournalPart:
    part: Part = "jackpots"

    def __init__(self, db: Database) -> None:
        self._db = db

    async def cut(self, connection: Connection, period: int) -> int:
        await connection.run(_CARRY, opening=period + 1)
        if not await is_finished(connection):  # a replica of 0.1.0 may change them, or export the next period
            await connection.run(_CARRY_TALLIES, opening=period + 1)
        return int(await connection.value(LAST_POSITION))

    async def records(self, header: Header, carry_since: int) -> AsyncIterator[dict[str, Any]]:
        async with self._db.read() as connection:
            moved = await connection.rows(_MOVED, since=carry_since)
            before = await period_numbered(connection, header.period - 1)
        async for row in _UP_TO_WAITING.rows(self._db, "", opening=header.period):
            yield json.loads(row.record)
        if before and before.format != FIRST_FORMAT:
            async for record in tallies_at(self._db, header.period):
                yield json.loads(record)
        earlier = [position for (position,) in moved if position <= header.opened_position]
        for rows in (
            _CARRIED.rows(self._db, _WAITING, opening=header.period),
            _CHOSEN.rows(self._db, 0, positions=earlier),
            _OWN.rows(self._db, header.opened_position, cut=header.cut_position),
        ):
            async for row in rows:
                yield json.loads(row.record)

    async def records_after(self, position: int) -> list[dict[str, Any]]:
        return [json.loads(row.record) for row in await _OWN.page(self._db, position, cut=2**62)]

    async def oldest_cause(self, header: Header) -> int | None:
        async with self._db.read() as connection:
            return await oldest_cause(connection, header.opened_position, header.cut_position)
