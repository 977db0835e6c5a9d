"""Giving orders to the process of `proxy.py`."""

import asyncio
import itertools
import json
import os
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from subprocess import PIPE
from typing import Any

from testkit.hosts import LOOPBACK, Host
from testkit.servers import free_port


@dataclass(frozen=True)
class Link:
    network: "Network"
    port: int
    address: str
    """Several, with commas between, if it leads to a store with several nodes."""

    async def cut(self) -> None:
        """Every open connection, with whatever was on its way. New ones work."""
        await self.network.order("cut", self.port)

    async def delay(self, latency: float) -> None:
        await self.network.order("delay", self.port, latency)

    async def stall(self, seconds: float) -> None:
        """Nothing passes, and neither end is told."""
        await self.network.order("stall", self.port, seconds)


class Network:
    def __init__(self, orders: asyncio.StreamWriter) -> None:
        self._orders = orders
        self._numbers = itertools.count()
        self._results: dict[int, asyncio.Future[Any]] = {}

    async def link_to(self, port: int, host: Host = LOOPBACK) -> Link:
        return await self.link_to_all([(host, port)])

    async def link_to_all(self, targets: Sequence[tuple[Host, int]]) -> Link:
        """Each entrance is on its target's own host, so that a caller's TCP meets the silence of a partition itself."""
        ports = [free_port() for _ in targets]
        for (host, target), port in zip(targets, ports, strict=True):
            namespace = host.namespace and f"/proc/{os.getpid()}/fd/{host.namespace}"
            await self.order("open", ports[0], host.ip, namespace, port, target)
        addresses = (f"{host.ip}:{port}" for (host, _), port in zip(targets, ports, strict=True))
        return Link(self, ports[0], ",".join(addresses))

    async def hide_commit(self, links: Sequence[Link], marker: str, seconds: float) -> Link | None:
        """The next write to PostgreSQL that holds `marker` commits, and its answer is withheld. Gives its link."""
        by_port = {link.port: link for link in links}
        return by_port.get(await self.order("hide_commit", list(by_port), marker, seconds))

    async def order(self, *order: object) -> Any:
        number = next(self._numbers)
        result = self._results[number] = asyncio.Future()
        self._orders.write(json.dumps([number, *order]).encode() + b"\n")
        return await asyncio.wait_for(result, 120)

    async def listen(self, answers: asyncio.StreamReader) -> None:
        async for line in answers:
            number, value = json.loads(line)
            if not (result := self._results.pop(number)).done():
                result.set_result(value)


@asynccontextmanager
async def network() -> AsyncIterator[Network]:
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "chaos.deployment.proxy", stdin=PIPE, stdout=PIPE
    )
    assert process.stdin
    assert process.stdout
    links = Network(process.stdin)
    listening = asyncio.create_task(links.listen(process.stdout))
    try:
        yield links
    finally:
        process.kill()
        await asyncio.gather(process.wait(), listening)
