"""This replica's link to each of the others: one WebSocket, which carries all the seats that it forwards there."""

import asyncio
from collections.abc import Mapping
from typing import Any

import structlog
from grpc import StatusCode

from tapete.v1.table_pb2 import DESCRIPTOR, FindLinkRequest
from tapete.v1.table_pb2_grpc import TableServiceStub
from tapete_rpc.errors import TapeteError
from tapete_rpc.socket_client import SocketClient, socket_path
from tapete_runtime.rpc.service_client import socket_tls
from tapete_runtime.service import ServiceRuntime
from tapete_table import metrics

FORWARDED = "tapete-forwarded"
"""The header that names the replica which passed a call on."""
_PATH = socket_path(DESCRIPTOR.services_by_name["TableService"].full_name)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5
_QUIET_FAILURES = 8
"""As many as a replica's death causes, before its lease has run out."""

_log = structlog.get_logger()


class Links:
    def __init__(self, runtime: ServiceRuntime, me: str) -> None:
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
            self._keepers[new] = asyncio.create_task(self._keep(live[new]))

    async def measure(self) -> None:
        metrics.LINKS.set(sum(socket.is_connected for socket in self._sockets.values()))

    async def close(self) -> None:
        keepers = list(self._keepers.values())
        self.keep({})
        await asyncio.gather(*keepers, return_exceptions=True)

    async def _keep(self, address: str) -> None:
        clock, failures = asyncio.get_running_loop().time, 0
        while True:
            began = clock()
            problem = await self._run(address)
            if problem.code is StatusCode.UNIMPLEMENTED:
                return
            failures = 1 if clock() > began + 2 * _LONGEST_PAUSE else failures + 1
            if failures == _QUIET_FAILURES:
                _log.warning(
                    "another replica's web port cannot be reached, so each seat is forwarded by itself",
                    replica=address,
                    problem=problem.sentence,
                )
            await asyncio.sleep(min(_FIRST_PAUSE * 2 ** min(failures - 1, 10), _LONGEST_PAUSE))

    async def _run(self, address: str) -> TapeteError:
        """Gives what ended it."""
        table: Any = TableServiceStub(self._service_client.channel_to(address))
        try:
            found = await self._service_client.call(table.FindLink, FindLinkRequest())
        except TapeteError as error:
            return error
        options: dict[str, Any] = {
            "additional_headers": [*self._service_client.metadata(FindLinkRequest()), (FORWARDED, self._me)],
            "proxy": None,
        }
        if self._tls.certificate:
            options["ssl"] = socket_tls(self._tls)
            options["server_hostname"] = self._tls.server_name or address.rpartition(":")[0].strip("[]")
        url = f"{'wss' if self._tls.certificate else 'ws'}://{address.rpartition(':')[0]}:{found.web_port}{_PATH}"
        socket = self._sockets[address] = SocketClient()
        try:
            return await socket.run(url, **options)
        finally:
            if self._sockets.get(address) is socket:
                del self._sockets[address]
