"""The HTTP server behind the port for browsers."""

import asyncio
import contextlib
import socket
from collections.abc import Iterator, Sequence
from typing import Any

import structlog
import uvicorn
from starlette.middleware.cors import CORSMiddleware

from tapete_runtime.config.settings import Settings
from tapete_runtime.rpc.dispatcher import Dispatcher, Method
from tapete_runtime.rpc.web_handlers import WebApis

_log = structlog.get_logger()
# gRPC-Web puts a refusal in these when it comes before any message.
_STATUS_HEADERS = ("grpc-status", "grpc-message", "grpc-status-details-bin")
_IDLE_SECONDS = 75  # longer than a gateway keeps an idle connection, so that it is the one to close it


class WebServer(uvicorn.Server):
    def __init__(self, settings: Settings, dispatcher: Dispatcher, methods: Sequence[Method]) -> None:
        self._apis = WebApis(dispatcher, methods)
        app = CORSMiddleware(
            self._call,
            allow_origins=settings.web.origins,
            allow_methods=("POST",),
            allow_headers=("*",),
            expose_headers=_STATUS_HEADERS,
            max_age=7200,  # the most that Chromium honours
        )
        config = uvicorn.Config(
            app,
            http="h11",  # which bounds the size of headers
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",  # it would report each stray connection
            access_log=False,
            proxy_headers=False,  # `limits.trusted_proxies` decides that
            server_header=False,
            timeout_keep_alive=_IDLE_SECONDS,
            ssl_certfile=settings.tls.certificate,
            ssl_keyfile=settings.tls.key,
        )
        super().__init__(config)

    async def serve_until(self, listener: socket.socket, closing: asyncio.Event, grace: float) -> None:
        serving = asyncio.create_task(self.serve([listener]))
        serving.add_done_callback(lambda _: closing.set())
        await closing.wait()
        self.should_exit = True
        await asyncio.wait([serving], timeout=grace)
        for connection in list(self.server_state.connections):
            connection.transport.abort()  # a reader that has stalled would hold the process up for ever
        await serving

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are the process's own."""
        yield

    async def _call(self, scope: Any, receive: Any, send: Any) -> None:
        """Methods report their own faults, so what is left is a request in no protocol that this port speaks."""
        try:
            await self._apis(scope, receive, send)
        except Exception as error:
            _log.info("a request to the web port was not understood", path=scope["path"], problem=str(error))
