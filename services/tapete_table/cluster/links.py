"""This replica's link to each of the others: one WebSocket, which carries all the seats that it forwards there."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import structlog
from grpc import StatusCode

from tapete.v1.table_pb2 import DESCRIPTOR, FindLinkRequest
from tapete.v1.table_pb2_grpc import TableServiceStub
from tapete_rpc.errors import TapeteError
from tapete_rpc.socket_client import SocketClient, socket_path
from tapete_runtime.config.pem_files import socket_tls
from tapete_runtime.service import ServiceRuntime
from tapete_table import metrics

FORWARDED = "tapete-forwarded"
"""The header that names the replica which passed a call on."""
_PATH = socket_path(DESCRIPTOR.services_by_name["TableService"].full_name)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5
_PINGS = {"ping_interval": 0.5, "ping_timeout": 2.5, "close_timeout": 0.1}
_KNOCK_SECONDS = 0.75
"""Longer than a live replica takes to renew its lease."""
_KNOCKS = 3
"""A process that is being killed can close its links before its ports."""
_QUIET_FAILURES = 8
"""As many as a replica's death causes, before its lease has run out."""

_log = structlog.get_logger()


class Links:
    def __init__(
        self, runtime: ServiceRuntime, me: str, on_gone: Callable[[str, float], Awaitable[None]]
    ) -> None:
        """`on_gone` is given a replica whose link and port have closed, and how long the port has been silent."""
        self._on_gone = on_gone
        self._service_client = runtime.service_client
        self._tls = runtime.settings.tls
        self._me = me
        self._keepers: dict[str, asyncio.Task[None]] = {}
        """By replica."""
        self._sockets: dict[str, SocketClient] = {}
        """By address."""

    def to(self, address: str) -> SocketClient | None:
        """None while there is no link, as to a replica of release 0.1.0."""
        socket = self._sockets.get(address)
        return socket if socket and socket.is_connected else None

    def keep(self, live: Mapping[str, str]) -> None:
        """Have a link to each of these replicas, which are given with their addresses, and to no other."""
        for gone in self._keepers.keys() - live.keys():
            self._keepers.pop(gone).cancel()
        for new in live.keys() - self._keepers.keys() - {self._me}:
            self._keepers[new] = asyncio.create_task(self._keep(new, live[new]))

    async def measure(self) -> None:
        metrics.LINKS.set(sum(socket.is_connected for socket in self._sockets.values()))

    async def close(self) -> None:
        keepers = list(self._keepers.values())
        self.keep({})
        await asyncio.gather(*keepers, return_exceptions=True)

    async def _keep(self, replica: str, address: str) -> None:
        """Only a port that has carried a link is knocked at: one that never did may just be behind a firewall."""
        clock, failures, linked_port, knocks = asyncio.get_running_loop().time, 0, 0, 0
        while True:
            began = clock()
            problem, port = await self._run(address)
            if problem.code is StatusCode.UNIMPLEMENTED:
                return
            if port:
                linked_port, knocks = port, _KNOCKS
            if knocks:
                knocks -= 1
                if (silent_for := await _knock(_host_of(address), linked_port)) is not None:
                    await asyncio.shield(self._on_gone(replica, silent_for))
            failures = 1 if clock() > began + 2 * _LONGEST_PAUSE else failures + 1
            if failures == _QUIET_FAILURES:
                _log.warning(
                    "another replica's web port cannot be reached, so each seat is forwarded by itself",
                    replica=address,
                    problem=problem.sentence,
                )
            await asyncio.sleep(min(_FIRST_PAUSE * 2 ** min(failures - 1, 10), _LONGEST_PAUSE))

    async def _run(self, address: str) -> tuple[TapeteError, int]:
        """Gives what ended it, and the port that it was connected to, or 0."""
        table: Any = TableServiceStub(self._service_client.channel_to(address))
        try:
            found = await self._service_client.call(table.FindLink, FindLinkRequest())
        except TapeteError as error:
            return error, 0
        options: dict[str, Any] = {
            "additional_headers": [*self._service_client.metadata(), (FORWARDED, self._me)],
            "proxy": None,
            **_PINGS,
        }
        if self._tls.certificate:
            options["ssl"] = socket_tls(self._tls)
            options["server_hostname"] = self._tls.server_name or _host_of(address)
        url = f"{'wss' if self._tls.certificate else 'ws'}://{address.rpartition(':')[0]}:{found.web_port}{_PATH}"
        socket = self._sockets[address] = SocketClient()
        try:
            return await socket.run(url, **options), found.web_port if socket.has_connected else 0
        finally:
            if self._sockets.get(address) is socket:
                del self._sockets[address]


def _host_of(address: str) -> str:
    return address.rpartition(":")[0].strip("[]")


async def _knock(host: str, port: int) -> float | None:
    """0 if the port refuses, the seconds waited if nothing answers, and None if it is open.

    The kernel answers for a process, however busy that is.
    """
    try:
        async with asyncio.timeout(_KNOCK_SECONDS):
            try:
                _, writer = await asyncio.open_connection(host, port)
            except ConnectionRefusedError:
                return 0
            except OSError:  # no route, or no such name: that may be this replica's own trouble
                await asyncio.Future()
    except TimeoutError:
        return _KNOCK_SECONDS
    writer.close()
    return None
