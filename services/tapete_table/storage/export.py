"""The table's part of an export. A match belongs to the period in whose cut it was first found ended."""

import json
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from tapete_log.export_format import IN_FLIGHT_MS, LONG_MATCH_MS, Header, LiveMatch, MatchStart, Part
from tapete_log.replay import logged_opening
from tapete_runtime.db.database import Database
from tapete_runtime.db.paging import Paged
from tapete_runtime.db.statements import AnyRow, Connection
from tapete_runtime.export.periods import period_numbered
from tapete_table import errors
from tapete_table.storage.log_store import LogStore, StoredLog
from tapete_table.storage.schema import OPENING, SEAL, is_unlogged, live_at_cut, matches, pruning

MATCHES_A_WRITE = 500
_ENTRIES_AT_ONCE = 500
_OPENINGS_AT_ONCE = 100

_PRUNED_THROUGH = sa.select(pruning.c.through)
_is_due = sa.and_(matches.c.period == 0, matches.c.ended_at > 0, ~is_unlogged(SEAL))
_LIVE = sa.union(
    sa.select(matches.c.id).where(matches.c.ended_at == 0, ~is_unlogged(OPENING)),
    sa.select(matches.c.id).where(is_unlogged(SEAL), ~is_unlogged(OPENING)),
).subquery()
_TAKE_ALL = matches.update().where(_is_due).values(period=sa.bindparam("cut"))
_some_due = sa.select(matches.c.id).where(_is_due).order_by(matches.c.id).limit(sa.bindparam("most"))
_TAKE_SOME = matches.update().where(matches.c.id.in_(_some_due)).values(period=sa.bindparam("cut"))


def records_of(stored: StoredLog, *, carried: bool) -> Iterator[dict[str, Any]]:
    yield MatchStart(table=stored.table, carried=carried).model_dump()
    for entry in stored.entries:
        yield entry.record()
    yield json.loads(stored.seal)


def _is_carried(opened_at: int, carry_since: int) -> sa.ColumnElement[bool]:
    """Whether a period carries a match of an earlier one."""
    is_long = matches.c.ended_at - matches.c.opened_at > LONG_MATCH_MS
    is_late = matches.c.ended_at >= min(carry_since, opened_at - IN_FLIGHT_MS)
    return sa.and_(is_late, sa.or_(matches.c.ended_at >= carry_since, is_long))


async def first_period_needed(connection: Connection, number: int, carry_since: int) -> int:
    """The earliest from which a period that has been cut carries a match, or else that period itself."""
    if (before := await period_numbered(connection, number - 1)) is None:
        return number
    # Bounded by time and not by period, so that only some minutes of one index are read.
    is_earlier = matches.c.ended_at <= before.cut_at + IN_FLIGHT_MS
    carried = sa.select(matches.c.period).where(is_earlier, _is_carried(before.cut_at, carry_since))
    return min([number, *(row.period for row in await connection.rows(carried.distinct()) if row.period)])


async def check_unpruned(db: Database, number: int) -> None:
    """Refuse to export a period again if a log that it owns or carries is pruned."""
    async with db.read() as connection:
        pruned, period = await connection.value(_PRUNED_THROUGH), await period_numbered(connection, number)
        if pruned and period and period.digest:
            first = (
                number
                if number <= pruned
                else await first_period_needed(connection, number, period.carry_since)
            )
            if first <= pruned:
                raise errors.period_pruned(number, first)


class TablesPart:
    part: Part = "tables"

    def __init__(self, db: Database, store: LogStore) -> None:
        self._db = db
        self._store = store

    async def cut(self, connection: Connection, period: int) -> int | None:
        """What has ended already belongs to the period whenever it is cut, so that is marked a slice at a time.

        Then come the live ones, and only then the last that ended. One that ends between those two statements is
        thus in both, and never in neither. A match has opened or ended only once the public log has taken note.
        """
        if await connection.run(_TAKE_SOME, cut=period, most=MATCHES_A_WRITE) == MATCHES_A_WRITE:
            return None
        live = sa.select(sa.literal(period, sa.BigInteger), _LIVE.c.id)
        await connection.run(live_at_cut.insert().from_select(["period", "table_id"], live))
        await connection.run(_TAKE_ALL, cut=period)
        return 0

    async def records(self, header: Header, carry_since: int) -> AsyncIterator[dict[str, Any]]:
        was_live = sa.select(live_at_cut.c.table_id).where(live_at_cut.c.period == header.period)
        async for page in self._pages(matches.c.id.in_(was_live), matches.c.period != header.period):
            for start in range(0, len(page), _OPENINGS_AT_ONCE):
                rows = page[start : start + _OPENINGS_AT_ONCE]
                firsts = await self._store.first_entries([row.id for row in rows])
                for row in rows:
                    holds = [seat.hold for seat in logged_opening(firsts[row.id]).seats if seat.hold]
                    yield LiveMatch(table=row.id, opened_at=row.opened_at, holds=holds).model_dump()

        is_earlier = matches.c.period.between(1, header.period - 1)
        async for record in self._matches(
            is_earlier, _is_carried(header.opened_at, carry_since), carried=True
        ):
            yield record
        async for record in self._matches(matches.c.period == header.period, carried=False):
            yield record
        await check_unpruned(self._db, header.period)  # pruning may have overtaken this export

    async def oldest_cause(self, header: Header) -> int | None:
        """No part follows this one."""
        return None

    async def _matches(self, *where: sa.ColumnElement[bool], carried: bool) -> AsyncIterator[dict[str, Any]]:
        async for page in self._pages(*where):
            for tables in _by_size(page):
                for stored in await self._store.logs(tables):
                    # A new period can want a pruned log only if clocks were far apart. It must still be exported.
                    if not stored.pruned_in:
                        for record in records_of(stored, carried=carried):
                            yield record

    def _pages(self, *where: sa.ColumnElement[bool]) -> AsyncIterator[Sequence[AnyRow]]:
        chosen = sa.select(matches.c.id, matches.c.opened_at, matches.c.seal).where(*where)
        return Paged(chosen, matches.c.id).pages(self._db, "")


def _by_size(page: Sequence[AnyRow]) -> Iterator[list[str]]:
    """A bingo room's log can be as long as hundreds of others together."""
    tables, entries = [], 0
    for row in page:
        tables.append(row.id)
        entries += json.loads(row.seal)["seq"]
        if entries >= _ENTRIES_AT_ONCE:
            yield tables
            tables, entries = [], 0
    if tables:
        yield tables
