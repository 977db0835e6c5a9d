"""The faults that need hosts: silence where there was a peer, and stores that lose a node."""

import asyncio
import signal
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext

from chaos.clients.crowd import Crowd
from chaos.deployment.cluster import Cluster
from chaos.deployment.site import ManyHosts
from chaos.faults.injector import FaultInjector, Missed
from chaos.waiting import comes_true
from tapete_rpc.shards import SHARDS
from tapete_runtime.clock import now_ms
from testkit.hosts import Host
from testkit.servers import Nats, Server

_LONGEST_WITHOUT_EVENTS = 30


class HostFaultInjector(FaultInjector):
    """A store's node is lost in one of two manners: it is `killed`, or its host has `vanished`."""

    def __init__(self, cluster: Cluster, crowd: Crowd, say: Callable[[str], object]) -> None:
        super().__init__(cluster, crowd, say)
        assert isinstance(cluster.site, ManyHosts)
        self._site = cluster.site
        self._hosts = cluster.site.hosts

    async def time_vanish(self, name: str, _: float) -> None:
        replica = self._cluster.replicas[name]
        tables = await self._tables_of(replica)
        with self._hosts.vanished(replica.process.host):
            replica.signal(signal.SIGKILL)
            await self._time_tables("vanish", tables)
        await self._restart(replica, signal.SIGKILL, 0)

    async def time_failover(self, manner: str, _: float) -> None:
        """From the promotion, which follows the loss at once: nobody has had time to notice it."""
        tables = await self._tables_in(range(SHARDS))
        with await self._lost(self._site.primary, manner):
            await asyncio.to_thread(self._site.pair.promote)
            await self._time_tables(f"failover_{manner}", tables, on_new_stream=False)
        await asyncio.to_thread(self._site.pair.rejoin)

    async def time_nats_loss(self, manner: str, _: float) -> None:
        """Of the node that leads the stream, until an event that was made since has been delivered."""
        node = await self._stream_leader()
        with await self._lost(node, manner):
            began, began_ms = time.monotonic(), now_ms()
            seen: set[str] = set()

            async def is_one_delivered() -> bool:
                seen.update(waiting := await self._cluster.undelivered_events(since_ms=began_ms))
                return bool(seen.difference(waiting))

            if not await comes_true(is_one_delivered, _LONGEST_WITHOUT_EVENTS):
                self.problems.append("No event was delivered while a NATS node was lost.")
            self.resumed["nats_loss"].append(seconds := time.monotonic() - began)
            self._say(f"waited {seconds:.2f} s for events")
        await asyncio.to_thread(node.start)

    async def lose_host(self, name: str, seconds: float) -> None:
        replica = self._cluster.replicas[name]
        async with self._locks[name]:
            with self._hosts.vanished(replica.process.host):
                replica.signal(signal.SIGKILL)
                await asyncio.sleep(seconds)
            await self._restart(replica, signal.SIGKILL, 0)

    async def isolate(self, part: str, seconds: float) -> None:
        """It runs on, and comes back with all that it believed."""
        with self._hosts.vanished(self._host_of(part)):
            await asyncio.sleep(seconds)

    async def partition(self, parts: str, seconds: float) -> None:
        one, other = map(self._host_of, parts.split())
        with self._hosts.partitioned([one], [other]):
            await asyncio.sleep(seconds)

    async def fail_over(self, manner: str, seconds: float) -> None:
        """For its last `seconds` the primary cannot reach the standby, so it dies with commits that only it has."""
        pair = self._site.pair
        async with self._locks["postgres"]:
            with self._hosts.partitioned([pair.primary.host], [pair.standby.host]):
                await asyncio.sleep(seconds)
                with await self._lost(pair.primary, manner):
                    await asyncio.to_thread(pair.promote)
                    await asyncio.sleep(3)
            await asyncio.to_thread(pair.rejoin)

    async def lose_nats_node(self, target: str, seconds: float) -> None:
        name, manner = target.split()
        node = self._nats_nodes[name]
        async with self._locks["nats"]:
            with await self._lost(node, manner):
                await asyncio.sleep(seconds)
            await asyncio.to_thread(node.start)

    async def _lost(self, server: Server, manner: str) -> AbstractContextManager[object]:
        """Stops it. A host that has vanished is back when the block ends."""
        with ExitStack() as stack:
            stack.enter_context(self._hosts.vanished(server.host) if manner == "vanished" else nullcontext())
            await asyncio.to_thread(server.stop)
            return stack.pop_all()

    async def _stream_leader(self) -> Nats:
        for _ in range(60):
            if node := await asyncio.to_thread(self._site.nats.stream_leader):
                return node
            await asyncio.sleep(0.5)
        self.problems.append("The NATS stream had no leader for 30 s, with all its nodes up.")
        raise Missed

    @property
    def _nats_nodes(self) -> dict[str, Nats]:
        return {f"nats-{number}": node for number, node in enumerate(self._site.nats_nodes)}

    def _host_of(self, part: str) -> Host:
        return {
            "clients": self._site.here,
            "witness": self._cluster.witness.process.host,
            "primary": self._site.pair.primary.host,
            "standby": self._site.pair.standby.host,
            **{name: node.host for name, node in self._nats_nodes.items()},
            **{name: replica.process.host for name, replica in self._cluster.replicas.items()},
        }[part]
