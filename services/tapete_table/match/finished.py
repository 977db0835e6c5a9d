"""Finished matches, which are replayed for whoever comes back to them."""

import asyncio
from weakref import WeakValueDictionary

from tapete_log.replay import logged_opening
from tapete_runtime.auth.tokens import Role
from tapete_runtime.limits.slicing import slices
from tapete_runtime.rpc.access import Caller
from tapete_table import errors
from tapete_table.match.recovery import Recovery
from tapete_table.match.runner import MatchRunner, RunnerContext
from tapete_table.shards import ShardLease, table_moving
from tapete_table.storage.log_store import LogStore, StoredLog

_KEPT = 32


async def permitted_head(
    store: LogStore, table: str, caller: Caller, *, spectate: bool = False, may_be_pruned: bool = False
) -> StoredLog:
    """The start of a stored log, if its opening lets the caller in and it is not pruned. No more of it is read."""
    stored = await store.head(table)
    if stored is None:
        raise errors.unknown_table()
    if caller.role is Role.PLAYER:
        try:
            opening = logged_opening(stored.entries[0])
        except (IndexError, ValueError):
            raise errors.set_aside() from None
        if spectate and opening.private:
            raise errors.private_table()
        if not spectate and all(seat.player != caller.id for seat in opening.seats):
            raise errors.not_seated()
    if stored.pruned_in and not may_be_pruned:
        raise errors.log_pruned(stored.pruned_in)
    return stored


class _SharedReplay:
    """Reading and replaying one log. Whoever waits for it does the next slice, and so pays for that slice."""

    def __init__(self, store: LogStore, head: StoredLog) -> None:
        self.recovery = Recovery(head)
        self.is_done = False
        self._store = store
        self._has_more = bool(head.entries)
        self._slices = slices(self.recovery.steps())
        self._reading = asyncio.Lock()

    async def advance(self) -> None:
        async with self._reading:
            if self._has_more:
                self._has_more = await self._store.read_on(self.recovery.stored)
            elif next(self._slices, None) is None:
                self.is_done = True


class FinishedMatches:
    def __init__(self, store: LogStore, context: RunnerContext) -> None:
        self._store = store
        self._context = context
        self._kept: dict[str, MatchRunner] = {}
        """The one that was last asked for is last."""
        self._replays: WeakValueDictionary[str, _SharedReplay] = WeakValueDictionary()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def find(self, table: str, lease: ShardLease, caller: Caller, *, spectate: bool) -> MatchRunner:
        """A caller's replays go one at a time, so that their calls in flight hold one log between them."""
        if runner := self._from_memory(table, lease):
            return runner
        async with self._turns.setdefault(caller.id, asyncio.Lock()):
            if runner := self._from_memory(table, lease):
                return runner
            await caller.pace()
            head = await permitted_head(self._store, table, caller, spectate=spectate)
            if not head.seal:
                raise table_moving()  # it was opened while we looked
            return self._from_memory(table, lease) or await self._replay(head, lease, caller)

    async def _replay(self, head: StoredLog, lease: ShardLease, caller: Caller) -> MatchRunner:
        replay = self._replays.setdefault(head.table, _SharedReplay(self._store, head))
        while not replay.is_done:
            await replay.advance()
            await caller.give_way()
        if replay.recovery.result is None:
            raise errors.set_aside()
        runner = self._from_memory(head.table, lease) or MatchRunner(
            self._context, lease, *replay.recovery.result
        )
        self._kept[head.table] = runner
        if len(self._kept) > _KEPT:
            del self._kept[next(iter(self._kept))]
        return runner

    def _from_memory(self, table: str, lease: ShardLease) -> MatchRunner | None:
        runner = self._kept.get(table)
        if runner is None or runner.lease is not lease:
            return None
        self._kept[table] = self._kept.pop(table)
        return runner
