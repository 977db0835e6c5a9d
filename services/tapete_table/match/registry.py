"""The matches that this replica hosts, in the shards that it owns."""

import asyncio
import secrets
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias

import structlog

from tapete.v1 import table_pb2 as pb
from tapete_log import entries as kinds
from tapete_log.entries import commitment_to
from tapete_log.opening import opening_of, playable_opening
from tapete_log.table_log import STALL, TAKEOVER, TableLog
from tapete_rpc.errors import TapeteError
from tapete_rpc.shards import shard_of
from tapete_runtime.batching import Batcher
from tapete_runtime.clock import last_leap, now_ms
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.limits.slicing import slices
from tapete_runtime.rpc.access import Caller
from tapete_runtime.service import ServiceRuntime
from tapete_table import metrics
from tapete_table.errors import set_aside
from tapete_table.match.finished import FinishedMatches
from tapete_table.match.house import deserter
from tapete_table.match.recovery import Recovery
from tapete_table.match.runner import MatchRunner, RunnerContext
from tapete_table.shards import ShardLease, table_moving
from tapete_table.storage.log_store import LogStore
from tapete_table.storage.log_writer import LogWriter

_log = structlog.get_logger()
_LOAD_PAGE = 100
MOST_DESERTED, MOST_DESERTED_FOR_PRIVATE = 8, 32
"""Of the matches that the house plays out for one deserter: with more, it voids an unstaked one that they desert,
and opens no private table for them."""
_STATES = {kinds.OPEN: pb.OPEN_STATE_OPENED, kinds.ABORT: pb.OPEN_STATE_ABORTED}

State: TypeAlias = pb.OpenState.ValueType


class MatchRegistry:
    def __init__(
        self, runtime: ServiceRuntime, store: LogStore, to_log: Alarm, may_time_out: Callable[[], bool]
    ) -> None:
        self.leases: dict[int, ShardLease] = {}
        self.runners: dict[str, MatchRunner] = {}
        self._store = store
        self._most = runtime.settings.limits.live_tables
        self._writer = LogWriter(runtime.db, runtime.outbox, to_log, self.lose)
        self._context = RunnerContext(
            self._writer,
            runtime.tokens.keys,
            runtime.settings.clocks,
            runtime.upgrade,
            may_time_out,
            self._note_desertion,
            self._retire,
        )
        self._unreadable: dict[str, ShardLease] = {}
        self._finished = FinishedMatches(store, self._context)
        self._deserters: dict[str, str] = {}
        """By each live match that all its people have left, the last of them."""
        self._leap = last_leap()
        self._openings = Batcher("tables to open", self._open_or_abort, most_waiting=2000)

    def serves(self, shard: int) -> bool:
        return shard in self.leases and self.leases[shard].is_serving

    async def find(self, table: str, caller: Caller, *, spectate: bool = False) -> MatchRunner:
        """A table of a shard that this replica serves. A finished one is replayed, if the caller may see it."""
        lease = self._lease_of(table)
        if runner := self.runners.get(table):
            return runner
        if table in self._unreadable:
            raise set_aside()
        return await self._finished.find(table, lease, caller, spectate=spectate)

    async def open_or_abort(self, plans: Sequence[pb.TablePlan], *, abort: bool) -> list[State]:
        """Open or abort each table, unless it has a first entry already. Tells what that entry is.

        A plan that cannot even be aborted raises its error, and the others are dealt with all the same.
        """
        states = []
        for result in await self._openings.submit_all([(plan, abort) for plan in plans]):
            try:
                if isinstance(result, MatchRunner):
                    await result.committed()
                    result = _STATES[result.log.entries[0].kind]
            except TapeteError as error:
                result = error
            if isinstance(result, Exception) and not isinstance(result, TapeteError):
                raise result
            states.append(pb.OPEN_STATE_UNSPECIFIED if isinstance(result, Exception) else result)
        return states

    async def gain(self, leases: Sequence[ShardLease]) -> None:
        """Replay the live matches of shards whose epochs have just been raised, and serve them."""
        self.leases.update((lease.shard, lease) for lease in leases)
        by_shard, loaded = {lease.shard: lease for lease in leases}, []
        try:
            live = await self._store.live_in(by_shard)
            for start in range(0, len(live), _LOAD_PAGE):
                page = list(map(Recovery, await self._store.logs(live[start : start + _LOAD_PAGE])))
                for _ in slices(step for recovery in page for step in recovery.steps()):
                    await asyncio.sleep(0)
                for recovery in page:
                    lease = by_shard[shard_of(recovery.stored.table)]
                    if runner := self._resumed(recovery, lease):
                        loaded.append(runner)
                    else:
                        self._unreadable[recovery.stored.table] = lease
        except BaseException:
            self.lose(leases)
            raise
        for lease in leases:
            lease.is_serving = True
        for runner in loaded:
            self.runners[runner.log.table] = runner
            if player := deserter(runner.log):
                self._deserters[runner.log.table] = player
            runner.excuse(TAKEOVER)
            runner.give_grace()
        _log.info("took shards", shards=len(leases), matches=len(loaded))

    async def hand_over(self, leases: Collection[ShardLease]) -> None:
        """Take no more actions, confirm those already taken, and send everyone on."""
        for lease in leases:
            lease.is_serving = False
        leaving = [runner.committed() for runner in self.runners.values() if not runner.lease.is_serving]
        await asyncio.gather(*leaving, return_exceptions=True)
        self.lose(leases)

    def lose(self, leases: Collection[ShardLease]) -> None:
        """Forget their matches, confirming nothing more. Only a new epoch and a replay bring them back."""
        for lease in leases:
            lease.is_serving, lease.is_over = False, True
            if self.leases.get(lease.shard) is lease:
                del self.leases[lease.shard]
        for runner in [runner for runner in self.runners.values() if runner.lease.is_over]:
            self._forget(runner)
            runner.close()
        self._unreadable = {table: lease for table, lease in self._unreadable.items() if not lease.is_over}

    def give_grace(self) -> None:
        for runner in list(self.runners.values()):
            runner.excuse(STALL)
            runner.give_grace()

    async def follow_the_clock(self) -> None:
        """Once the clock has leapt, every deadline that was told is too early, and every client needs the time."""
        known, self._leap = self._leap, last_leap()
        if self._leap != known:
            self.give_grace()
            for runner in list(self.runners.values()):
                for subscriber in runner.broadcaster.among():
                    runner.describe(subscriber)
                await asyncio.sleep(0)

    def excuse_those_stuck_on(self, replicas: Collection[str]) -> None:
        for runner in self.runners.values():
            runner.excuse(STALL, replicas)

    async def send_heartbeats(self) -> None:
        runners = self.runners.values()
        for runner in runners:
            runner.broadcaster.send_heartbeats()
        metrics.LIVE.set(len(runners))
        metrics.SET_ASIDE.set(len(self._unreadable) + sum(bool(runner.state.fault) for runner in runners))
        metrics.SUBSCRIBERS.set(
            sum(len(runner.broadcaster.seats) + len(runner.broadcaster.spectators) for runner in runners)
        )
        metrics.OWNED_SHARDS.set(len(self.leases))

    def _resumed(self, recovery: Recovery, lease: ShardLease) -> MatchRunner | None:
        """A runner calls its game's code and its bots' as it is made, and one that fails must not cost the shard."""
        if recovery.result is None:
            return None
        log, state = recovery.result
        try:
            return MatchRunner(self._context, lease, log, state)
        except Exception:
            _log.exception("a match is set aside", table_id=log.table, game=log.opening.game)
            return None

    def _lease_of(self, table: str) -> ShardLease:
        if not self.serves(shard_of(table)):
            raise table_moving()
        return self.leases[shard_of(table)]

    async def _open_or_abort(
        self, asked: list[tuple[pb.TablePlan, bool]]
    ) -> list[MatchRunner | State | Exception]:
        """One batch at a time, so that no first entry is written between looking for one and writing ours."""
        tables = [plan.table_id for plan, _ in asked]
        leases, runners = dict(self.leases), {table: self.runners.get(table) for table in tables}
        logged = await self._store.first_kinds(tables)
        results: list[MatchRunner | State | Exception] = []
        deserted = Counter(self._deserters.values())
        for plan, abort in asked:
            table, lease = plan.table_id, leases.get(shard_of(plan.table_id))
            if table in logged:
                results.append(_STATES[logged[table]])
            elif lease is None or not lease.is_serving:
                results.append(table_moving())
            elif not (runners[table] or abort) and (
                len(self.runners) >= self._most or self._writer.is_behind
            ):
                metrics.REFUSED_OPENINGS.inc()
                results.append(pb.OPEN_STATE_BUSY)
            else:
                try:
                    if (runner := runners[table]) is None:
                        opened = None if abort else self._open(plan, lease, deserted)
                        runner = runners[table] = self.runners[table] = opened or self._abort(plan, lease)
                    results.append(runner)
                except Exception as error:
                    _log.exception("a plan cannot be aborted", table_id=table, game=plan.game)
                    results.append(error)
        return results

    def _open(self, plan: pb.TablePlan, lease: ShardLease, deserted: Counter[str]) -> MatchRunner | None:
        """None if the plan is refused or fails, and then nothing is written."""
        secret = secrets.token_bytes(32)
        try:
            if plan.private and any(
                deserted[seat.player_id] >= MOST_DESERTED_FOR_PRIVATE for seat in plan.seats
            ):
                raise ValueError("A player has deserted too many matches that are still in play.")
            log = TableLog(plan.table_id, secret, playable_opening(plan, commitment_to(secret)), now_ms())
            return MatchRunner(self._context, lease, log)
        except ValueError as error:
            _log.error("a plan is refused", table_id=plan.table_id, game=plan.game, problem=str(error))
        except Exception:
            _log.exception("a table fails to open", table_id=plan.table_id, game=plan.game)
        return None

    def _abort(self, plan: pb.TablePlan, lease: ShardLease) -> MatchRunner:
        secret = secrets.token_bytes(32)
        log = TableLog(plan.table_id, secret, opening_of(plan, commitment_to(secret)), now_ms(), abort=True)
        return MatchRunner(self._context, lease, log)

    def _note_desertion(self, table: str, player: str) -> bool:
        self._deserters[table] = player
        return list(self._deserters.values()).count(player) > MOST_DESERTED

    def _forget(self, runner: MatchRunner) -> None:
        del self.runners[runner.log.table]
        self._deserters.pop(runner.log.table, None)

    def _retire(self, runner: MatchRunner) -> None:
        log = runner.log
        self._forget(runner)
        metrics.ENDED.labels(log.opening.game if log.last.kind != kinds.ABORT else "", log.last.kind).inc()
        _log.info(
            "match ended", table_id=log.table, game=log.opening.game, kind=log.last.kind, entries=log.last.seq
        )
