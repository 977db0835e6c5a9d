"""A link on loopback that can be slowed, stalled and cut, also at the moment of a commit."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field

from tests.servers import free_port

_IDLE = b"Z\x00\x00\x00\x05I"
"""How PostgreSQL ends an answer when no transaction is open: after COMMIT, or a statement that stood alone."""


@dataclass(eq=False)
class _Trap:
    marker: bytes
    sprung: asyncio.Future["Proxy"]


@dataclass(eq=False)
class _Connection:
    ends: list[asyncio.StreamWriter] = field(default_factory=list)
    trap: _Trap | None = None

    def cut(self) -> None:
        for end in self.ends:
            end.transport.abort()


class Proxy:
    def __init__(self, target_port: int) -> None:
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.latency = 0.0
        self.stalled_until = 0.0
        self.traps: list[_Trap] = []
        self._target_port = target_port
        self._connections: set[_Connection] = set()

    @asynccontextmanager
    async def serving(self) -> AsyncIterator["Proxy"]:
        server = await asyncio.start_server(self._serve, "127.0.0.1", self.port, backlog=1024)
        try:
            yield self
        finally:
            server.close()
            self.cut()

    def cut(self) -> None:
        """Every open connection, with whatever was on its way."""
        for connection in self._connections:
            connection.cut()

    def stall(self, seconds: float) -> None:
        """Nothing passes, and neither end is told."""
        self.stalled_until = time.monotonic() + seconds

    async def _serve(self, requests: asyncio.StreamReader, caller: asyncio.StreamWriter) -> None:
        connection = _Connection([caller])
        self._connections.add(connection)
        try:
            with suppress(OSError, asyncio.CancelledError):
                answers, target = await asyncio.open_connection("127.0.0.1", self._target_port)
                connection.ends.append(target)
                await asyncio.gather(
                    self._pass_on(connection, requests, target, is_answer=False),
                    self._pass_on(connection, answers, caller, is_answer=True),
                )
        finally:
            self._connections.remove(connection)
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
                    connection.trap = next(
                        (each for each in self.traps if each.marker in data), connection.trap
                    )
                elif connection.trap and data.endswith(_IDLE):
                    trap, connection.trap = connection.trap, None
                    if not trap.sprung.done():
                        trap.sprung.set_result(self)
                        await asyncio.sleep(
                            0
                        )  # whoever set the trap acts before the service hears of the cut
                        connection.cut()
                        break
                sink.write(data)
                await sink.drain()
        sink.close()


@contextmanager
def losing_commit(links: Sequence[Proxy], marker: bytes) -> Iterator[asyncio.Future[Proxy]]:
    """On links to PostgreSQL: the next write that holds `marker` commits, and is cut off before it hears so.

    Gives the link on which that happens.
    """
    trap = _Trap(marker, asyncio.get_running_loop().create_future())
    for link in links:
        link.traps.append(trap)
    try:
        yield trap.sprung
    finally:
        trap.sprung.cancel()
        for link in links:
            link.traps.remove(trap)
