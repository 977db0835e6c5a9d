"""The HTTP server behind the port for browsers."""

import asyncio
import contextlib
import socket
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import structlog
import uvicorn
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse

from tapete_rpc.errors import TapeteError
from tapete_runtime.config.settings import Settings
from tapete_runtime.limits.metering import metered
from tapete_runtime.rpc.addresses import headers_of, peer_of
from tapete_runtime.rpc.dispatcher import Dispatcher, Method
from tapete_runtime.service import FileSource
from tapete_runtime.web.connections import IDLE_SECONDS, WebConnections
from tapete_runtime.web.handlers import ADMITTED, WebApis
from tapete_runtime.web.pages import Pages
from tapete_runtime.web.public_files import public_file
from tapete_runtime.web.socket import SocketContext

_log = structlog.get_logger()
# gRPC-Web puts a refusal in these when it comes before any message.
_STATUS_HEADERS = ("grpc-status", "grpc-message", "grpc-status-details-bin")
_UNBUFFERED = (b"x-accel-buffering", b"no")  # or nginx would hold a stream's messages back
_CLOSE = (b"connection", b"close")


class WebServer(uvicorn.Server):
    def __init__(
        self,
        settings: Settings,
        dispatcher: Dispatcher,
        methods: Sequence[Method],
        files: Mapping[str, FileSource],
    ) -> None:
        self._files = files
        self._apis = WebApis(dispatcher, methods)
        self._pages = Pages(settings.web)
        self._dispatcher = dispatcher
        self._origins = settings.web.origins
        self._app = CORSMiddleware(
            self._call,
            allow_origins=settings.web.origins,
            allow_methods=("POST",),
            allow_headers=("*",),
            expose_headers=_STATUS_HEADERS,
            max_age=7200,  # the most that Chromium honours
        )
        config = uvicorn.Config(
            self._admit,
            interface="asgi3",
            http="h11",  # which bounds the size of headers
            ws="none",  # `WebConnections` hands them to `Socket`
            lifespan="off",
            log_config=None,
            log_level="critical",  # it would report each stray connection
            access_log=False,
            proxy_headers=False,  # `limits.trusted_proxies` decides that
            server_header=False,
            timeout_keep_alive=IDLE_SECONDS,
            ssl_certfile=settings.tls.certificate,
            ssl_keyfile=settings.tls.key,
        )
        super().__init__(config)

    async def serve_until(self, listener: socket.socket, closing: asyncio.Event, grace: float) -> None:
        self.config.load()
        serving = asyncio.create_task(self.serve(sockets=[]))
        serving.add_done_callback(lambda _: closing.set())
        sockets = partial(SocketContext, self._dispatcher, self._apis.methods, self._origins)
        await WebConnections(self.config, self.server_state, listener, sockets).accept_until(closing)
        self.should_exit = True
        await asyncio.wait([serving], timeout=grace)
        for connection in list(self.server_state.connections):
            connection.transport.abort()  # a reader that has stalled would hold the process up for ever
        await serving

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are the process's own."""
        yield

    async def _admit(self, scope: Any, receive: Any, send: Any) -> None:
        """Every request is paid for, whether or not it reaches a method."""
        headers = headers_of((name.decode(), value.decode("latin-1")) for name, value in scope["headers"])
        caller = self._dispatcher.identify(headers, lambda: peer_of(*scope["client"] or ("", 0)))
        method = self._apis.methods.get(scope["path"]) if scope["method"] == "POST" else None
        added = [_UNBUFFERED]
        try:
            await self._dispatcher.admit(method, caller)
            ADMITTED.set(caller)
        except TapeteError as refusal:
            ADMITTED.set(refusal)
            if refusal.metadata.get("limit") == "work_percent":
                added.append(_CLOSE)

        async def send_with_headers(message: Any) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *added]
            await send(message)

        await metered(self._app(scope, receive, send_with_headers), caller.budget)

    async def _call(self, scope: Any, receive: Any, send: Any) -> None:
        """Methods report their own faults, so what is left is a request in no protocol that this port speaks."""
        try:
            if scope["method"] not in ("GET", "HEAD") or scope["path"].startswith("/tapete."):
                await self._apis(scope, receive, send)
            elif isinstance(refusal := ADMITTED.get(), TapeteError):
                await PlainTextResponse(refusal.sentence, 429, {"retry-after": "1"})(scope, receive, send)
            elif file := await public_file(self._files, scope["path"]):
                await file(scope, receive, send)
            else:
                await self._pages.response(scope["path"], Headers(scope=scope))(scope, receive, send)
        except Exception as error:
            path, problem = scope["path"][:200], str(error)[:200]
            _log.debug("a request to the web port was not understood", path=path, problem=problem)
