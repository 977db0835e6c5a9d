"""Giving leaves to what is committed: the matches that moves have queued, and the ledger's and journal's new records.

Any replica may do it. Each reads outside a write, and inside it keeps only what no other has logged meanwhile.
"""

import asyncio
import json
from collections.abc import Sequence

import sqlalchemy as sa

from tapete_log.transparency.leaves import SEGMENT_PARTS, SegmentLeaf, SegmentPart, opening_leaf, seal_leaf
from tapete_runtime.db.statements import AnyRow, Connection, among
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.export.turns import Turns
from tapete_runtime.limits.slicing import Pacer
from tapete_runtime.service import ServiceRuntime
from tapete_table import metrics
from tapete_table.storage.log_store import LogStore
from tapete_table.storage.schema import OPENING, SEAL, matches, trees, unlogged
from tapete_table.transparency.origins import begin_first_tree
from tapete_table.transparency.store import Fields, Tree, append, last_tree, salt

SEGMENT_SECONDS = 3
LEAVES_A_WRITE = 200
_BUSY_SECONDS = 2
"""Between two writes of a busy replica."""

# Openings sort first, so none is left behind its seal.
_QUEUED = (
    sa.select(unlogged, matches.c.seal)
    .join(matches, matches.c.id == unlogged.c.table_id)
    .order_by(unlogged.c.kind, unlogged.c.table_id)
    .limit(sa.bindparam("most"))
)
_STRIKE_OFF = (
    unlogged.delete()
    .where(unlogged.c.kind == sa.bindparam("struck"), among(unlogged.c.table_id, "ids"))
    .returning(unlogged.c.table_id)
)
_PUBLISH = trees.update().values(is_public=True)


class Sequencer:
    def __init__(self, runtime: ServiceRuntime, store: LogStore) -> None:
        self.queued = Alarm(_BUSY_SECONDS, lambda: SEGMENT_SECONDS)
        self.listeners: list[Alarm] = []
        """Each is rung when this replica has a new checkpoint."""
        self._runtime, self._db, self._store = runtime, runtime.db, store
        self._turns = Turns(runtime)
        self._has_begun = self._is_public = False
        self._beginning = asyncio.Lock()
        for source in ("matches", *filter(self._turns.is_deployed, SEGMENT_PARTS)):
            metrics.LOG_CAUGHT_UP.labels(source).set_to_current_time()

    async def catch_up(self) -> None:
        """Log all that was committed before now. With the upgrade unfinished there is no log."""
        await self._runtime.upgrade.refresh()
        await self.log_matches()
        await self.log_records()

    async def log_matches(self) -> None:
        pacer = Pacer()
        while await self._begun() and await self._log_some_matches() == LEAVES_A_WRITE:
            await pacer.rest()
        metrics.LOG_CAUGHT_UP.labels("matches").set_to_current_time()

    async def log_records(self) -> None:
        """The first checkpoint waits for this and for the matches, and so commits to all earlier history."""
        has_begun, failure = await self._begun(), None
        for part in filter(self._turns.is_deployed, SEGMENT_PARTS):
            try:
                while has_begun and await self._log_some_records(part):
                    pass
                metrics.LOG_CAUGHT_UP.labels(part).set_to_current_time()
            except Exception as error:  # one service's outage must not hold up the other's records
                failure = error
        if failure:
            raise failure
        if has_begun and not self._is_public:
            await self.log_matches()
            async with self._db.write() as connection:
                await connection.run(_PUBLISH)
                self.announce(connection)

    def announce(self, connection: Connection) -> None:
        connection.after_commit += [alarm.ring for alarm in self.listeners]

    async def _begun(self) -> bool:
        async with self._beginning:
            if not self._has_begun and self._runtime.upgrade.finished_at is not None:
                async with self._db.read() as connection:
                    tree = await last_tree(connection)
                if tree is None:
                    await begin_first_tree(self._runtime)
                self._has_begun, self._is_public = True, bool(tree and tree.is_public)
        return self._has_begun

    async def _log_some_matches(self) -> int:
        """Gives how many it found queued."""
        async with self._db.read() as connection:
            queued = await connection.rows(_QUEUED, most=LEAVES_A_WRITE)
        if not queued:
            return 0
        found = await self._leaves_for(queued)
        async with self._db.write() as connection:
            records = []
            for kind, by_table in found.items():
                struck = await connection.rows(_STRIKE_OFF, struck=kind, ids=by_table) if by_table else []
                records += [leaf for row in struck if (leaf := by_table[row.table_id])]
            if records:
                await self._append(connection, await self._tree(connection), records)
        return len(queued)

    async def _leaves_for(self, queued: Sequence[AnyRow]) -> dict[str, dict[str, Fields | None]]:
        """By kind and table. None is for an opening that needs no leaf."""
        opened = [row.table_id for row in queued if row.kind == OPENING]
        firsts = await self._store.first_entries(opened) if opened else {}
        return {
            OPENING: {
                table: opening_leaf(table, firsts[table]) if table in firsts else None for table in opened
            },
            SEAL: {row.table_id: _seal_leaf(row) for row in queued if row.kind == SEAL},
        }

    async def _log_some_records(self, part: SegmentPart) -> bool:
        """Tells whether there may be more."""
        async with self._db.read() as connection:
            start = after = getattr(await self._tree(connection), part)
        listed = await self._turns.segments(part, start)
        if not listed.segments:
            return False
        records = []
        for each in listed.segments:
            leaf = SegmentLeaf(
                part=part,
                period=each.period,
                after=after,
                position=each.position,
                digest=each.digest,
                salt=salt(),
            )
            records.append(leaf.model_dump())
            after = each.position
        async with self._db.write() as connection:
            tree = await self._tree(connection)
            if getattr(tree, part) == start:
                await self._append(connection, tree._replace(**{part: after}), records)
        return listed.more or start != getattr(tree, part) < after

    async def _append(self, connection: Connection, tree: Tree, records: Sequence[Fields]) -> None:
        await append(connection, tree, records)
        connection.after_commit.append(lambda: metrics.LEAVES.inc(len(records)))
        self.announce(connection)

    async def _tree(self, connection: Connection) -> Tree:
        tree = await last_tree(connection)
        assert tree, "The log has begun."
        self._is_public = tree.is_public
        return tree


def _seal_leaf(row: AnyRow) -> Fields | None:
    """A seal that is too damaged to read must not stop the log. The audit reports its match."""
    try:
        seal = json.loads(row.seal)
        return seal_leaf(row.table_id, int(seal["seq"]), int(seal["at"]), str(seal["hash"]))
    except (ValueError, KeyError, TypeError):
        return None
