"""The HTTP server of `/metrics`. It has threads of its own, so it answers while the event loop is stalled."""

import contextlib
import socket
from collections.abc import Callable
from functools import partial
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler

from prometheus_client.exposition import ThreadingWSGIServer, make_wsgi_app

from tapete_runtime.limits import unused
from tapete_runtime.limits.unused import UnusedConnections

MOST_CONNECTIONS = 32


class MetricsServer(ThreadingWSGIServer):
    """A connection serves one request, so each is timed from its start."""

    request_queue_size = 2048

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Unlogged)
        self.set_app(make_wsgi_app())
        self._unused = UnusedConnections("metrics", unused.UNUSED_SECONDS, MOST_CONNECTIONS)
        self._closers: dict[socket.socket, Callable[[], None]] = {}

    def process_request(self, request: Any, client_address: Any) -> None:
        self._closers[request] = partial(_shut, request)
        self._unused.add(self._closers[request])
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        if close := self._closers.pop(request, None):
            self._unused.discard(close)
        super().shutdown_request(request)

    def service_actions(self) -> None:
        self._unused.close_overdue()

    def shutdown(self) -> None:
        _shut(self.socket)  # or `serve_forever` would sleep for up to half a second more
        super().shutdown()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that goes away is no news."""


class _Unlogged(WSGIRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """Scrapes would fill the log."""


def _shut(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
