"""Links that can be slowed, stalled and cut, also at the moment of a commit.

They run in a process of their own, so that busy clients do not slow the database. `links.py` gives the orders.
"""

import asyncio
import json
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import uvloop

from testkit.hosts import Host

_IDLE = b"Z\x00\x00\x00\x05I"
"""How PostgreSQL ends an answer when no transaction is open: after COMMIT, or a statement that stood alone."""


@dataclass(eq=False)
class _AwaitedCommit:
    marker: bytes
    seen_on_port: asyncio.Future[int] = field(default_factory=asyncio.Future)


@dataclass(eq=False)
class _Connection:
    ends: list[asyncio.StreamWriter]
    awaited: _AwaitedCommit | None = None
    is_muted: bool = False

    def cut(self) -> None:
        for end in self.ends:
            end.transport.abort()


@dataclass
class _Link:
    port: int
    latency: float = 0
    stalled_until: float = 0
    awaited_commits: list[_AwaitedCommit] = field(default_factory=list)
    connections: set[_Connection] = field(default_factory=set)

    async def serve(
        self, host: Host, port: int, requests: asyncio.StreamReader, caller: asyncio.StreamWriter
    ) -> None:
        connection = _Connection([caller])
        self.connections.add(connection)
        with suppress(OSError):
            answers, target = await asyncio.open_connection(sock=await _connect(host, port))
            connection.ends.append(target)
            await asyncio.gather(
                self._pass_on(connection, requests, target, is_answer=False),
                self._pass_on(connection, answers, caller, is_answer=True),
            )
        self.connections.remove(connection)
        connection.cut()

    async def _pass_on(
        self,
        connection: _Connection,
        source: asyncio.StreamReader,
        sink: asyncio.StreamWriter,
        *,
        is_answer: bool,
    ) -> None:
        with suppress(OSError):
            while data := await source.read(2**16):
                if (wait := max(self.latency, self.stalled_until - time.monotonic())) > 0:
                    await asyncio.sleep(wait)
                if any(end.is_closing() for end in connection.ends):
                    break
                if not is_answer:
                    connection.awaited = next(
                        (each for each in self.awaited_commits if each.marker in data), connection.awaited
                    )
                elif (
                    connection.awaited and not connection.awaited.seen_on_port.done() and data.endswith(_IDLE)
                ):
                    connection.awaited.seen_on_port.set_result(self.port)
                    connection.is_muted = True
                if not connection.is_muted:
                    sink.write(data)
                    await sink.drain()
        sink.close()


async def _connect(host: Host, port: int) -> socket.socket:
    with host.entered():
        own = socket.socket()
    own.setblocking(False)
    try:
        await asyncio.get_running_loop().sock_connect(own, (host.ip, port))
    except OSError:
        own.close()
        raise
    return own


class _Orders:
    def __init__(self) -> None:
        self._links: dict[int, _Link] = {}
        self._servers: list[asyncio.Server] = []

    async def open(self, link: int, ip: str, namespace: str | None, port: int, target: int) -> None:
        """Gives a link one more entrance. A link is known by the port of its first."""
        host = Host(ip, os.open(namespace, os.O_RDONLY) if namespace else None)
        with host.entered():
            entrance = socket.create_server((ip, port))
        if namespace:  # the store cannot see past the proxy that a caller has vanished
            entrance.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            entrance.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, 10)
        serve = partial(self._links.setdefault(link, _Link(link)).serve, host, target)
        self._servers.append(await asyncio.start_server(serve, sock=entrance, backlog=1024))

    async def cut(self, port: int) -> None:
        self._links[port].stalled_until = 0
        for connection in self._links[port].connections:
            connection.cut()

    async def delay(self, port: int, latency: float) -> None:
        self._links[port].latency = latency

    async def stall(self, port: int, seconds: float) -> None:
        self._links[port].stalled_until = time.monotonic() + seconds

    async def hide_commit(self, ports: list[int], marker: str, seconds: float) -> int | None:
        awaited = _AwaitedCommit(marker.encode())
        for port in ports:
            self._links[port].awaited_commits.append(awaited)
        with suppress(TimeoutError):
            await asyncio.wait_for(awaited.seen_on_port, seconds)
        for port in ports:
            self._links[port].awaited_commits.remove(awaited)
        return None if awaited.seen_on_port.cancelled() else awaited.seen_on_port.result()


async def _obey() -> None:
    """A line `[number, order, *arguments]` is answered, when it is done, by `[number, result]`."""
    orders, lines, running = _Orders(), asyncio.StreamReader(), set()

    async def carry_out(number: int, order: str, *arguments: Any) -> None:
        print(json.dumps([number, await getattr(orders, order)(*arguments)]), flush=True)

    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
    async for line in lines:
        running.add(task := asyncio.create_task(carry_out(*json.loads(line))))
        task.add_done_callback(running.discard)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # its parent ends it
    uvloop.run(_obey())
