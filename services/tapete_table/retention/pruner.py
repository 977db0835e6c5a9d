"""Deleting the entries of pruned periods, but for each opening.

The operator's order is stored first, and from then on those logs are refused. Deleting follows in the background. Each
step is one write that also stores how far it got, so any replica takes the next, whatever has crashed.
"""

import asyncio
import time

import sqlalchemy as sa

from tapete.v1 import table_pb2 as pb
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.statements import AnyRow, Connection, among
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.service import ServiceRuntime
from tapete_table import errors, metrics
from tapete_table.retention.prunable import prunable
from tapete_table.storage.schema import entries, matches, pruning

ENTRIES_A_STEP = 500
MOST_COUNTED = 1_000_000
_MATCHES_A_STEP = 50
_REST_FOR_WORK, _LEAST_REST_S, _LONGEST_REST_S = 4, 0.02, 5
"""Waiting for the store counts as work, so a busy store, or one that several replicas prune, gets longer rests."""
_POLL_S = 30

_STATE = sa.select(pruning)
_ORDER = pruning.update().where(pruning.c.through < sa.bindparam("last")).values(through=sa.bindparam("last"))
_ADVANCE = pruning.update().values(done=sa.bindparam("period"), last_table=sa.bindparam("table"))
_last_seq = sa.select(sa.func.max(entries.c.seq)).where(entries.c.table_id == matches.c.id).scalar_subquery()
_NEXT = (
    sa.select(matches.c.id, sa.func.coalesce(_last_seq, 1).label("last_seq"))
    .where(matches.c.period == sa.bindparam("period"), matches.c.id > sa.bindparam("after"))
    .order_by(matches.c.id)
    .limit(_MATCHES_A_STEP)
)
_DELETE = entries.delete().where(among(entries.c.table_id, "ids"), entries.c.seq > sa.bindparam("kept"))
_between = matches.c.period.between(sa.bindparam("first"), sa.bindparam("last"))
_COUNT = sa.select(sa.func.count()).select_from(
    sa.select(matches.c.period).where(_between).limit(MOST_COUNTED).subquery()
)


class Pruner:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._runtime = runtime
        self._db = runtime.db
        self.ordered = Alarm(poll_s=lambda: _POLL_S)

    async def retention(self) -> pb.Retention:
        state = await self._state()
        limit = await prunable(self._runtime, state.through)
        async with self._db.read() as connection:
            count = await connection.value(_COUNT, first=state.through + 1, last=limit.through)
        return pb.Retention(
            pruned_through=state.through,
            deleted_through=state.done,
            prunable_through=limit.through,
            prunable_matches=count,
            more_matches=count == MOST_COUNTED,
            obstacle=limit.obstacle,
            sentence=limit.sentence,
        )

    async def order(self, through: int, who: str, why: str) -> None:
        """An order for what is pruned already changes nothing."""
        await self._runtime.upgrade.require("pruning")
        if through <= (pruned := (await self._state()).through):
            return
        limit = await prunable(self._runtime, pruned)
        if through > limit.through:
            raise errors.not_prunable(through, limit.through, limit.sentence)
        async with self._db.write() as connection:
            if await connection.run(_ORDER, last=through):
                await record_change(connection, who, "prune logs", f"through period {through}", why)
        self.ordered.ring()

    async def delete_pruned_entries(self) -> None:
        while (state := await self._state()).done < state.through:
            began = time.monotonic()
            async with self._db.write() as connection:
                deleted = await _step(connection)
            metrics.PRUNED_ENTRIES.inc(deleted)
            rest = (time.monotonic() - began) * _REST_FOR_WORK
            await asyncio.sleep(min(max(rest, _LEAST_REST_S), _LONGEST_REST_S))

    async def _state(self) -> AnyRow:
        async with self._db.read() as connection:
            return (await connection.rows(_STATE))[0]


async def _step(connection: Connection) -> int:
    """Gives the number of entries deleted. A long log goes from its end, so what a reader finds has no gap."""
    (state,) = await connection.rows(_STATE)
    if state.done >= state.through:
        return 0
    found = await connection.rows(_NEXT, period=state.done + 1, after=state.last_table)
    if not found:
        await connection.run(_ADVANCE, period=state.done + 1, table="")
        return 0
    tables, room = [], ENTRIES_A_STEP
    for row in found:
        if (room := room - (row.last_seq - 1)) < 0:
            break
        tables.append(row.id)
    if not tables:
        return await connection.run(_DELETE, ids=[found[0].id], kept=found[0].last_seq - ENTRIES_A_STEP)
    await connection.run(_ADVANCE, period=state.done, table=tables[-1])
    return await connection.run(_DELETE, ids=tables, kept=1)
