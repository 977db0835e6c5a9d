"""The matches that this replica hosts, in the shards that it owns."""

import asyncio
import secrets
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias

import structlog

from tapete.v1 import table_pb2 as pb
from tapete_log import entries as kinds
from tapete_log.entries import commitment_to
from tapete_log.opening import opening_of, playable_opening
from tapete_log.table_log import TableLog
from tapete_rpc.errors import TapeteError
from tapete_runtime.batching import Batcher
from tapete_runtime.clock import now_ms
from tapete_runtime.node import Node
from tapete_table import metrics
from tapete_table.errors import set_aside, unknown_table
from tapete_table.host import Host, Venue
from tapete_table.recovery import recover
from tapete_table.store import Store
from tapete_table.tenure import Tenure, shard_of, table_moving
from tapete_table.writer import Writer

_log = structlog.get_logger()
_LOAD_PAGE = 100
_FINISHED_KEPT = 32
_STATES = {kinds.OPEN: pb.OPEN_STATE_OPENED, kinds.ABORT: pb.OPEN_STATE_ABORTED}

State: TypeAlias = pb.OpenState.ValueType


class Hall:
    def __init__(self, node: Node, store: Store, may_time_out: Callable[[], bool]) -> None:
        self.tenures: dict[int, Tenure] = {}
        self.hosts: dict[str, Host] = {}
        self._store = store
        self._most = node.settings.limits.live_tables
        self._writer = Writer(node.db, node.outbox, self.lose)
        self._venue = Venue(self._writer, node.tokens.keys, node.settings.clocks, may_time_out, self._retire)
        self._unreadable: dict[str, Tenure] = {}
        self._finished: dict[str, Host] = {}
        self._firsts = Batcher("tables to open", self._write_firsts, most_waiting=2000)

    def serves(self, shard: int) -> bool:
        return shard in self.tenures and self.tenures[shard].is_serving

    async def find(self, table: str) -> Host:
        """A table of a shard that this replica serves. A finished one is replayed, for whoever comes back to it."""
        tenure = self._tenure_of(table)
        host = self.hosts.get(table) or self._finished.get(table)
        if host and host.tenure is tenure:
            return host
        if table in self._unreadable:
            raise set_aside()
        stored = await self._store.logs([table])
        if not stored:
            raise unknown_table()
        if not stored[0].seal:
            raise table_moving()  # it was opened while we looked
        if (recovered := recover(stored[0])) is None:
            raise set_aside()
        host = self._finished[table] = Host(self._venue, tenure, *recovered)
        if len(self._finished) > _FINISHED_KEPT:
            del self._finished[next(iter(self._finished))]
        return host

    async def write_firsts(self, plans: Sequence[pb.TablePlan], *, abort: bool) -> list[State]:
        """Open or abort each table, unless it has a first entry already. Tells what that entry is."""
        states = []
        for result in await self._firsts.submit_all([(plan, abort) for plan in plans]):
            try:
                if isinstance(result, Host):
                    await result.committed()
                    result = _STATES[result.log.entries[0].kind]
            except TapeteError as error:
                result = error
            states.append(pb.OPEN_STATE_UNSPECIFIED if isinstance(result, Exception) else result)
        return states

    async def gain(self, tenures: Sequence[Tenure]) -> None:
        """Replay the live matches of shards whose epochs have just been raised, and serve them."""
        self.tenures.update((tenure.shard, tenure) for tenure in tenures)
        by_shard, loaded = {tenure.shard: tenure for tenure in tenures}, []
        try:
            live = await self._store.live_in(by_shard)
            for start in range(0, len(live), _LOAD_PAGE):
                for stored in await self._store.logs(live[start : start + _LOAD_PAGE]):
                    tenure = by_shard[shard_of(stored.table)]
                    if recovered := recover(stored):
                        loaded.append(Host(self._venue, tenure, *recovered))
                    else:
                        self._unreadable[stored.table] = tenure
                    await asyncio.sleep(0)
        except BaseException:
            self.lose(tenures)
            raise
        for tenure in tenures:
            tenure.is_serving = True
        for host in loaded:
            self.hosts[host.log.table] = host
            host.excuse()
            host.give_grace()
        _log.info("took shards", shards=len(tenures), matches=len(loaded))

    async def hand_over(self, tenures: Collection[Tenure]) -> None:
        """Take no more actions, confirm those already taken, and send everyone on."""
        for tenure in tenures:
            tenure.is_serving = False
        leaving = [host.committed() for host in self.hosts.values() if not host.tenure.is_serving]
        await asyncio.gather(*leaving, return_exceptions=True)
        self.lose(tenures)

    def lose(self, tenures: Collection[Tenure]) -> None:
        """Forget their matches, confirming nothing more. Only a new epoch and a replay bring them back."""
        for tenure in tenures:
            tenure.is_serving, tenure.is_over = False, True
            if self.tenures.get(tenure.shard) is tenure:
                del self.tenures[tenure.shard]
        for host in [host for host in self.hosts.values() if host.tenure.is_over]:
            del self.hosts[host.log.table]
            host.close()
        self._unreadable = {table: tenure for table, tenure in self._unreadable.items() if not tenure.is_over}

    def give_grace(self) -> None:
        for host in list(self.hosts.values()):
            host.excuse()
            host.give_grace()

    def excuse_those_stuck_on(self, replicas: Collection[str]) -> None:
        for host in self.hosts.values():
            host.excuse(replicas)

    async def beat(self) -> None:
        hosts = self.hosts.values()
        for host in hosts:
            host.audience.beat()
        metrics.LIVE.set(len(hosts))
        metrics.SET_ASIDE.set(len(self._unreadable) + sum(bool(host.past.fault) for host in hosts))
        metrics.WATCHERS.set(sum(len(host.audience.seats) + len(host.audience.spectators) for host in hosts))
        metrics.OWNED_SHARDS.set(len(self.tenures))

    def _tenure_of(self, table: str) -> Tenure:
        if not self.serves(shard_of(table)):
            raise table_moving()
        return self.tenures[shard_of(table)]

    async def _write_firsts(self, asked: list[tuple[pb.TablePlan, bool]]) -> list[Host | State | Exception]:
        """One batch at a time, so that no first entry is written between looking for one and writing ours."""
        tables = [plan.table_id for plan, _ in asked]
        tenures, hosts = dict(self.tenures), {table: self.hosts.get(table) for table in tables}
        logged = await self._store.first_kinds(tables)
        results: list[Host | State | Exception] = []
        for plan, abort in asked:
            table, tenure = plan.table_id, tenures.get(shard_of(plan.table_id))
            if table in logged:
                results.append(_STATES[logged[table]])
            elif tenure is None or not tenure.is_serving:
                results.append(table_moving())
            elif not (hosts[table] or abort) and (len(self.hosts) >= self._most or self._writer.is_behind):
                metrics.REFUSED_OPENINGS.inc()
                results.append(pb.OPEN_STATE_BUSY)
            else:
                if (host := hosts[table]) is None:
                    host = hosts[table] = self.hosts[table] = Host(
                        self._venue, tenure, _new_log(plan, abort=abort)
                    )
                results.append(host)
        return results

    def _retire(self, host: Host) -> None:
        log = host.log
        del self.hosts[log.table]
        metrics.ENDED.labels(log.opening.game if log.last.kind != kinds.ABORT else "", log.last.kind).inc()
        _log.info(
            "match ended", table_id=log.table, game=log.opening.game, kind=log.last.kind, entries=log.last.seq
        )


def _new_log(plan: pb.TablePlan, *, abort: bool) -> TableLog:
    secret = secrets.token_bytes(32)
    if not abort:
        try:
            return TableLog(plan.table_id, secret, playable_opening(plan, commitment_to(secret)), now_ms())
        except ValueError as error:
            _log.error("a plan is refused", table_id=plan.table_id, problem=str(error))
    return TableLog(plan.table_id, secret, opening_of(plan, commitment_to(secret)), now_ms(), abort=True)
