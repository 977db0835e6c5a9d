"""The port for browsers. Its server loads at the first connection, so a process that has none pays nothing."""

import asyncio
import importlib
import socket
from collections.abc import Mapping, Sequence

import structlog

from tapete_runtime.config.settings import Settings
from tapete_runtime.rpc.dispatcher import Dispatcher, Method
from tapete_runtime.rpc.ports import bind_beside
from tapete_runtime.service import FileSource

WEB_OFFSET = 100

_log = structlog.get_logger()


class WebPort:
    def __init__(self, settings: Settings, grpc_port: int) -> None:
        self._settings = settings
        usual = grpc_port + WEB_OFFSET if settings.port != 0 else 0
        self._listener = bind_beside("web.port", settings.web.port, usual, self._listen)
        self.number: int = self._listener.getsockname()[1]
        self._closing = asyncio.Event()
        self._serving: asyncio.Task[None] | None = None

    def start(
        self, dispatcher: Dispatcher, methods: Sequence[Method], files: Mapping[str, FileSource], grace: float
    ) -> None:
        """`grace` is the seconds that calls are given to end when it stops."""
        loop = asyncio.get_running_loop()

        def on_first_connection() -> None:
            loop.remove_reader(self._listener.fileno())
            self._serving = loop.create_task(self._serve(dispatcher, methods, files, grace))

        loop.add_reader(self._listener.fileno(), on_first_connection)

    async def stop(self) -> None:
        self._closing.set()
        if self._serving:
            await self._serving
        elif self._listener.fileno() >= 0:
            asyncio.get_running_loop().remove_reader(self._listener.fileno())
        self._listener.close()

    async def _serve(
        self, dispatcher: Dispatcher, methods: Sequence[Method], files: Mapping[str, FileSource], grace: float
    ) -> None:
        try:
            # In a thread, since loading it would stall every table for a fifth of a second.
            module = await asyncio.to_thread(importlib.import_module, "tapete_runtime.web.server")
            server = module.WebServer(self._settings, dispatcher, methods, files)
            await server.serve_until(self._listener, self._closing, grace)
        except Exception:
            _log.exception("the port for browsers has failed")
            self._listener.close()

    def _listen(self, port: int) -> socket.socket:
        host = self._settings.host
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server(
            (host, port), family=family, backlog=2048, dualstack_ipv6=host == "::"
        )
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # its connections inherit this
        return listener
