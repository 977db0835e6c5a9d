"""Injecting faults into the cluster and the crowd, and healing them."""

import asyncio
import signal
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from chaos.clients.crowd import Crowd
from chaos.deployment.cluster import Cluster, Replica
from chaos.deployment.links import Link
from chaos.deployment.steps import ALL_STEPS
from chaos.faults.schedule import Fault, Round
from chaos.waiting import comes_true
from testkit.servers import Nats, Server

AnyServer = TypeVar("AnyServer", bound=Server)

_LATENCY = 0.15
_COMMIT_WAIT = 5


class Missed(Exception):
    """What the fault was aimed at did not come by, so it does not count."""


class FaultInjector:
    def __init__(self, cluster: Cluster, crowd: Crowd, say: Callable[[str], object]) -> None:
        self.injected: Counter[str] = Counter()
        self.resumed: defaultdict[str, list[float]] = defaultdict(list)
        """By kind of lone fault: for each table that it struck, the seconds until it confirmed a move again."""
        self.problems: list[str] = []
        self._cluster = cluster
        self._crowd = crowd
        self._say = say
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        """A process is stopped by one fault at a time."""

    async def inject(self, faults: Round) -> None:
        async with asyncio.TaskGroup() as group:
            for fault in faults:
                group.create_task(self._inject(fault))
            if len(faults) > 1:  # in every storm, as its first fault strikes
                group.create_task(self._cluster.witness.kill(faults[0].after, 1))
        if not await comes_true(self._cluster.is_balanced, 30):
            self.problems.append("The shards were not evenly spread 30 s after a round of faults.")

    async def _inject(self, fault: Fault) -> None:
        await asyncio.sleep(fault.after)
        self._say(f"{fault.kind} {fault.target} {fault.seconds:.1f} s")
        try:
            await getattr(self, fault.kind)(fault.target, fault.seconds)
        except Missed:
            self._say(f"{fault.kind} {fault.target} missed")
        else:
            self.injected[fault.kind] += 1

    async def time_kill(self, name: str, _: float) -> None:
        await self._time("takeover", self._cluster.replicas[name], signal.SIGKILL)

    async def time_terminate(self, name: str, _: float) -> None:
        await self._time("handover", self._cluster.replicas[name], signal.SIGTERM)

    async def kill(self, name: str, seconds: float, how: signal.Signals = signal.SIGKILL) -> None:
        async with self._locks[name]:
            self._cluster.replicas[name].signal(how)
            await self._restart(self._cluster.replicas[name], how, seconds)

    async def terminate(self, name: str, seconds: float) -> None:
        await self.kill(name, seconds, signal.SIGTERM)

    async def freeze(self, name: str, seconds: float) -> None:
        async with self._locks[name]:
            self._cluster.replicas[name].signal(signal.SIGSTOP)
            await asyncio.sleep(seconds)
            self._cluster.replicas[name].signal(signal.SIGCONT)

    async def kill_unheard(self, name: str, seconds: float) -> None:
        """Nothing that it wrote in its last moments reaches the database."""
        replica = self._cluster.replicas[name]
        async with self._locks[name]:
            await replica.links["postgres"].stall(seconds + 10)
            await asyncio.sleep(seconds)
            replica.signal(signal.SIGKILL)
            await replica.links["postgres"].cut()
            await self._restart(replica, signal.SIGKILL, 0)

    async def cut_after_commit(self, step: str, _: float) -> None:
        if not await self._cluster.cut_after(ALL_STEPS[step], _COMMIT_WAIT):
            raise Missed

    async def kill_after_commit(self, step: str, seconds: float) -> None:
        replicas = self._cluster.of(ALL_STEPS[step].service)
        for each in replicas:
            await self._locks[each.name].acquire()
        try:
            replica = await self._cluster.cut_after(ALL_STEPS[step], _COMMIT_WAIT, kill=True)
            if replica is None:
                raise Missed
            await self._restart(replica, signal.SIGKILL, seconds)
        finally:
            for each in replicas:
                self._locks[each.name].release()

    async def crash_postgres(self, _: str, seconds: float) -> None:
        async with self._locks["postgres"]:
            await _bounce([self._cluster.postgres], seconds)

    async def restart_nats(self, _: str, seconds: float) -> None:
        async with self._locks["nats"]:
            await _bounce(self._cluster.site.nats_nodes, seconds)

    async def wipe_nats(self, _: str, seconds: float) -> None:
        async with self._locks["nats"]:
            await _bounce(self._cluster.site.nats_nodes, seconds, meanwhile=Nats.wipe)

    async def cut(self, link: str, _: float) -> None:
        await asyncio.gather(*(each.cut() for each in self._links(link)))

    async def delay(self, link: str, seconds: float) -> None:
        await asyncio.gather(*(each.delay(_LATENCY) for each in self._links(link)))
        await asyncio.sleep(seconds)
        await asyncio.gather(*(each.delay(0) for each in self._links(link)))

    async def stall(self, link: str, seconds: float) -> None:
        await asyncio.gather(*(each.stall(seconds) for each in self._links(link)))
        await asyncio.sleep(seconds)

    async def vanish(self, _: str, seconds: float) -> None:
        for player in self._crowd.some():
            player.go_missing(seconds, stays_connected=False)

    async def stop_reading(self, _: str, seconds: float) -> None:
        for player in self._crowd.some():
            player.go_missing(seconds, stays_connected=True)

    async def repeat(self, _: str, seconds: float) -> None:
        for player in self._crowd.some():
            player.repeats_until = time.monotonic() + seconds

    async def _time(self, kind: str, replica: Replica, how: signal.Signals) -> None:
        tables = await self._tables_of(replica)
        replica.signal(how)
        await self._time_tables(kind, tables)
        await self._restart(replica, how, 0)

    async def _tables_of(self, replica: Replica) -> set[str]:
        return await self._tables_in((await self._cluster.shards_of())[replica])

    async def _tables_in(self, shards: Collection[int]) -> set[str]:
        """Waits a while for play to be in full swing, and for there to be one."""

        async def has_tables() -> bool:
            return await self._crowd.is_connected() and bool(self._crowd.tables_in(shards))

        await comes_true(has_tables, 15)
        return self._crowd.tables_in(shards)

    async def _time_tables(self, kind: str, tables: set[str], *, on_new_stream: bool = True) -> None:
        times = await self._crowd.resume_timer.time(tables, on_new_stream=on_new_stream)
        self._say(f"{len(times)} tables resumed, the last after {max(times, default=0):.2f} s")
        self.resumed[kind] += times

    async def _restart(self, replica: Replica, how: signal.Signals, seconds: float) -> None:
        if (status := await replica.ended()) != (0 if how is signal.SIGTERM else -how):
            self.problems.append(f"{replica.name} ended with status {status} on {how.name}.")
        await asyncio.sleep(seconds)
        await replica.start()

    def _links(self, link: str) -> list[Link]:
        """What befalls a replica's callers befalls them on both transports."""
        name, far_end = link.split()
        return [each for end, each in self._cluster.replicas[name].links.items() if end.endswith(far_end)]


async def _bounce(
    servers: Sequence[AnyServer], seconds: float, *, meanwhile: Callable[[AnyServer], None] | None = None
) -> None:
    for server in servers:
        await asyncio.to_thread(server.stop)
        if meanwhile:
            meanwhile(server)
    await asyncio.sleep(seconds)
    for server in servers:
        await asyncio.to_thread(server.start)
