"""Keeping this replica's fair share of the shards, and knowing who has the rest."""

import asyncio
import contextlib
import time
import uuid
from collections.abc import Callable

import structlog

from tapete_rpc.errors import TapeteError
from tapete_rpc.shards import SHARDS
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.service import ServiceRuntime
from tapete_table.match.registry import MatchRegistry
from tapete_table.shards import table_moving
from tapete_table.storage.lease_store import LEASE_MS, ClusterState, LeaseStore
from tapete_table.storage.log_store import LogStore

RENEW_SECONDS = 0.5
BALANCE_SECONDS = 0.2
LEAST_REST_SECONDS = 0.02
_FRESH_SECONDS = 1.5
_SETTLING_SECONDS = 1
"""After an outage every lease has run out. The others get this long to renew theirs before their shards are taken."""
_ROUTING_SECONDS = 2
_RESIGNING_SECONDS = 3
_TRUSTED_SECONDS = 600
"""A replica that was taken for dead, and was not, keeps its whole lease for this long."""

_log = structlog.get_logger()


class ShardBalancer:
    def __init__(self, runtime: ServiceRuntime, store: LogStore, to_log: Alarm) -> None:
        self.registry = MatchRegistry(runtime, store, to_log, self.is_fresh)
        self.on_move: Callable[[ClusterState, ClusterState], None] = lambda before, after: None
        self.me = uuid.uuid4().hex
        self._store = LeaseStore(runtime.db, self.me, runtime.address)
        self._stopping = runtime.stopping
        self._cluster = ClusterState([], {}, frozenset())
        self._fresh_until = self._fresh_since = self._leased_until = 0.0
        self._taken_for_dead: dict[str, float] = {}
        self._changed, self._doubted = asyncio.Event(), asyncio.Event()
        self._renewing, self._balancing = asyncio.Lock(), asyncio.Lock()

    def is_fresh(self) -> bool:
        """Whether the database has answered, and this process has run, until just now."""
        return time.monotonic() < self._fresh_until

    async def start(self) -> None:
        await self._store.forget_the_dead()
        await self.renew()
        await self.balance()

    async def owner_of(self, shard: int, *, may_forward: bool) -> str | None:
        """The address of the replica that has the shard; None if this one serves it. Waits out a handover."""
        deadline = time.monotonic() + _ROUTING_SECONDS
        while not self.registry.serves(shard):
            owner = self._cluster.owners[shard].owner
            if self._stopping.is_set() or time.monotonic() > deadline:
                raise table_moving()
            if owner != self.me and owner in self._cluster.live:
                if may_forward:
                    return self._cluster.live[owner]
                deadline = min(
                    deadline, time.monotonic() + BALANCE_SECONDS
                )  # one of the two replicas' views is stale
            self.look_again()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), BALANCE_SECONDS / 4)
        return None

    def look_again(self) -> None:
        """A call found its table on the move, so the cluster's state is read now and not at the next round."""
        self._doubted.set()

    async def take_for_dead(self, replica: str, silent_for: float) -> None:
        """End its lease now, unless it has renewed it in those seconds. If this is wrong, the epoch keeps it safe."""
        now = time.monotonic()
        self._taken_for_dead = {
            other: at for other, at in self._taken_for_dead.items() if now < at + _TRUSTED_SECONDS
        }
        if replica not in self._taken_for_dead:
            with contextlib.suppress(TapeteError):  # then its lease runs out
                if await self._store.end_lease_of(replica, silent_for):
                    self._taken_for_dead[replica] = now
                    _log.warning("a replica has gone, so its lease is ended", replica=replica)
            self.look_again()

    async def keep_balance(self) -> None:
        self._doubted.clear()
        await self.balance()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._doubted.wait(), BALANCE_SECONDS)

    async def renew(self) -> None:
        async with self._renewing:
            if self._stopping.is_set():
                return
            began = time.monotonic()
            try:
                await self._store.renew()
            except Exception:
                self._fresh_until = 0
                raise
            self._leased_until = began + LEASE_MS / 1000
            had_lapsed, self._fresh_until = not self.is_fresh(), began + _FRESH_SECONDS
            if had_lapsed:
                self._fresh_since = time.monotonic()
                self.registry.give_grace()

    async def step_down_if_lapsed(self) -> None:
        """Cut off from the database, it would never learn of a takeover, and would keep players from their turns."""
        serving = [lease for lease in self.registry.leases.values() if lease.is_serving]
        if serving and time.monotonic() > self._leased_until and self._cluster.live.keys() - {self.me}:
            _log.warning("this replica's lease has run out, so it gives up its tables", shards=len(serving))
            self.registry.lose(serving)

    async def balance(self) -> None:
        async with self._balancing:
            async with self._store.db.read() as connection:
                self._learn(await self._store.cluster_state(connection))
            if self._stopping.is_set() or self.me not in self._cluster.live:
                return
            if spare := self._spare(self._cluster):
                await self.registry.hand_over(
                    [lease for lease in self.registry.leases.values() if lease.shard in spare]
                )
                await self._store.release(spare)
            elif self._wanted(self._cluster):
                await self._take()

    async def resign(self) -> None:
        """If the database is away too, the lease just runs out."""
        with contextlib.suppress(TapeteError, TimeoutError):
            async with asyncio.timeout(_RESIGNING_SECONDS), self._balancing, self._renewing:
                await self.registry.hand_over(list(self.registry.leases.values()))
                await self._store.resign()
        self.registry.lose(list(self.registry.leases.values()))

    async def _take(self) -> None:
        async with self._store.db.write() as connection:
            cluster = await self._store.cluster_state(connection)
            wanted = self._wanted(cluster)
            leases = await self._store.claim(connection, wanted) if wanted else []
        if leases:
            await self.registry.gain(leases)
            self._announce()

    def _learn(self, cluster: ClusterState) -> None:
        before, self._cluster = self._cluster, cluster
        if taken := [
            t for t in self.registry.leases.values() if cluster.owners[t.shard] != (t.epoch, self.me)
        ]:
            self.registry.lose(taken)
        if silent := before.live.keys() & cluster.expired:
            self.registry.excuse_those_stuck_on(silent)
        if cluster != before:
            self.on_move(before, cluster)
            self._announce()

    def _announce(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _share(self, cluster: ClusterState) -> int:
        if self.me not in cluster.live:
            return 0
        each, over = divmod(SHARDS, len(cluster.live))
        return each + (sorted(cluster.live).index(self.me) < over)

    def _own(self, cluster: ClusterState) -> list[int]:
        return [shard for shard, (_, owner) in enumerate(cluster.owners) if owner == self.me]

    def _spare(self, cluster: ClusterState) -> list[int]:
        return self._own(cluster)[self._share(cluster) :]

    def _wanted(self, cluster: ClusterState) -> list[int]:
        """Our own whose commits failed, and free ones up to our share."""
        own = self._own(cluster)
        has_settled = self.is_fresh() and time.monotonic() - self._fresh_since >= _SETTLING_SECONDS
        free = [
            shard
            for shard, (_, owner) in enumerate(cluster.owners)
            if owner not in cluster.live
            and owner != self.me
            and (has_settled or owner not in cluster.expired)
        ]
        return [shard for shard in own if shard not in self.registry.leases] + free[
            : max(0, self._share(cluster) - len(own))
        ]
