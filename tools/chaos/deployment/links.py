"""Giving orders to the process of `proxy.py`."""

import asyncio
import itertools
import json
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from typing import Any

from testkit.servers import free_port


@dataclass(frozen=True)
class Link:
    network: "Network"
    port: int

    @property
    def address(self) -> str:
        return f"127.0.0.1:{self.port}"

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

    async def link_to(self, port: int) -> Link:
        link = Link(self, free_port())
        await self.order("open", link.port, port)
        return link

    async def hide_commit(self, links: Sequence[Link], marker: str, seconds: float) -> Link | None:
        """The next write to PostgreSQL that holds `marker` commits, and its answer is withheld. Gives its link."""
        port = await self.order("hide_commit", [link.port for link in links], marker, seconds)
        return Link(self, port) if port else None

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
    program = Path(__file__).with_name("proxy.py")
    process = await asyncio.create_subprocess_exec(sys.executable, program, stdin=PIPE, stdout=PIPE)
    assert process.stdin
    assert process.stdout
    links = Network(process.stdin)
    listening = asyncio.create_task(links.listen(process.stdout))
    try:
        yield links
    finally:
        process.kill()
        await asyncio.gather(process.wait(), listening)
