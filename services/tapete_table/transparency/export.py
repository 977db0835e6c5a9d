"""The table's part of an export, with the public log: a period has the matches whose leaves precede its cut's."""

import json
from collections.abc import AsyncIterator

import sqlalchemy as sa

from tapete_log.export_format import Header
from tapete_log.transparency.leaves import CutLeaf, TreeStart
from tapete_log.transparency.merkle import whole_spans
from tapete_runtime.db.database import Database
from tapete_runtime.db.paging import Paged
from tapete_runtime.db.statements import Connection
from tapete_runtime.db.upgrade import is_finished
from tapete_table.storage.export import TablesPart
from tapete_table.storage.log_store import LogStore
from tapete_table.storage.schema import leaves, live_at_cut, unlogged
from tapete_table.transparency.sequencer import Sequencer
from tapete_table.transparency.store import Fields, all_trees, append, hashes_of, last_tree, leaves_of, salt

_LEAVES = Paged(sa.select(leaves).where(leaves.c.position < sa.bindparam("end")), leaves.c.position)
_was_live = sa.select(live_at_cut.c.table_id).where(live_at_cut.c.period == sa.bindparam("before"))
_OLDEST_OF_LIVE = sa.select(sa.func.min(leaves.c.position)).where(leaves.c.subject.in_(_was_live))


class LoggedTablesPart(TablesPart):
    """`Sequencer.catch_up` must come before a cut, to log the ledger, the journal and the matches that they pay."""

    def __init__(self, db: Database, store: LogStore, sequencer: Sequencer) -> None:
        super().__init__(db, store)
        self._sequencer = sequencer

    async def cut(self, connection: Connection, period: int) -> int | None:
        if not await is_finished(connection):
            await connection.run(unlogged.delete())  # the log will queue what it needs when it begins
            return await super().cut(connection, period)
        tree = await last_tree(connection)
        if not (tree and tree.is_public) or await super().cut(connection, period) is None:
            return None
        await append(connection, tree, [CutLeaf(period=period, salt=salt()).model_dump()])
        self._sequencer.announce(connection)
        return 0

    async def records(self, header: Header, carry_since: int) -> AsyncIterator[Fields]:
        async for record in super().records(header, carry_since):
            yield record
        async with self._db.read() as connection:
            first, end = await _positions_of(connection, header.period)
            trees = await all_trees(connection)
        for tree in trees:
            start, stop = max(first, tree.first), min(end, tree.first + tree.size)
            if start < stop:
                async with self._db.read() as connection:
                    edge = await hashes_of(connection, tree, whole_spans(0, start - tree.first))
                hexes = [hashed.hex() for hashed in edge]
                yield TreeStart(origin=tree.origin, size=start - tree.first, edge=hexes).model_dump()
                async for row in _LEAVES.rows(self._db, start - 1, end=stop):
                    yield json.loads(row.record)


async def _positions_of(connection: Connection, period: int) -> tuple[int, int]:
    """It reaches back to the cut before, and past that for this period's openings and segments."""
    own, before = await leaves_of(connection, period), await leaves_of(connection, period - 1)
    end, last_cut = (
        [position for position, leaf in each if leaf["type"] == "cut_leaf"] for each in (own, before)
    )
    if not (end and last_cut):
        return 0, end[0] + 1 if end else 0
    oldest = await connection.value(_OLDEST_OF_LIVE, before=period - 1)
    return min(last_cut[0], own[0][0], oldest or end[0]), end[0] + 1
