"""The connections to the port for browsers: accepting them, and closing those that are not used."""

import asyncio
import contextlib
import socket
import time
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import h11
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from tapete_runtime.limits import unused
from tapete_runtime.limits.unused import UnusedConnections, most_files
from tapete_runtime.web.socket import Socket, SocketContext

IDLE_SECONDS = 120
"""Longer than a gateway keeps an idle connection, so that it is the one to close it."""
_LOOK_SECONDS = 0.5
_MOST_UNUSED = 2000
_SPARE_FILES = 100
_ACCEPTED_AT_ONCE = 32
_SLICE, _MOST_PARSING_SECONDS = 8192, 0.05


class WebConnections:
    """It accepts them itself, since the event loop's own server shows none until its TLS handshake is over."""

    def __init__(
        self,
        config: uvicorn.Config,
        state: ServerState,
        listener: socket.socket,
        socket_context: Callable[[UnusedConnections, UnusedConnections, set[Any]], SocketContext],
    ) -> None:
        self._files = most_files()
        self.waiting = UnusedConnections("web", unused.UNUSED_SECONDS, min(self._files // 4, _MOST_UNUSED))
        self.idle = UnusedConnections("web", IDLE_SECONDS, self._files)
        self.socket_context = socket_context(self.waiting, self.idle, state.connections)
        self._config = config
        self._state = state
        self._listener = listener
        self._starting: set[asyncio.Task[None]] = set()

    async def accept_until(self, closing: asyncio.Event) -> None:
        loop = asyncio.get_running_loop()
        self._listener.setblocking(False)
        try:
            while not closing.is_set():
                loop.add_reader(self._listener.fileno(), self._accept)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(closing.wait(), _LOOK_SECONDS)
                self.waiting.close_overdue()
                self.idle.close_overdue()
                self._look_at_sockets()
        finally:
            loop.remove_reader(self._listener.fileno())
            self._listener.close()
            while self.waiting.close_oldest():
                pass

    def _look_at_sockets(self) -> None:
        now = time.monotonic()
        for connection in list(self.socket_context.connections):
            if isinstance(connection, Socket):
                connection.look(now)

    def _accept(self) -> None:
        for _ in range(_ACCEPTED_AT_ONCE):
            try:
                accepted, _ = self._listener.accept()
            except (BlockingIOError, ConnectionError):
                return
            except OSError:  # out of files: `accept_until` soon listens again
                asyncio.get_running_loop().remove_reader(self._listener.fileno())
                return
            # A new file has the lowest number that is free, so a high one means that few are left.
            is_short = accepted.fileno() >= self._files - _SPARE_FILES
            if is_short and not (self.waiting.close_oldest() or self.idle.close_oldest()):
                accepted.close()
                continue
            connection = _Connection(self, accepted, self._config, self._state)
            self.waiting.add(connection.drop)
            task = asyncio.create_task(self._start(connection, accepted))
            self._starting.add(task)
            task.add_done_callback(self._starting.discard)

    async def _start(self, connection: "_Connection", accepted: socket.socket) -> None:
        connect = partial(asyncio.get_running_loop().connect_accepted_socket, ssl=self._config.ssl)
        try:
            await connect(lambda: connection, accepted)
        except OSError:
            self.waiting.discard(connection.drop)
            accepted.close()


class _Connection(H11Protocol):
    def __init__(
        self, connections: WebConnections, accepted: socket.socket, config: uvicorn.Config, state: ServerState
    ) -> None:
        super().__init__(config, state, {})
        self._all = connections
        self._socket = accepted
        self._parsing_seconds = 0.0
        self.ws_protocol_class = cast("Any", lambda **_: Socket(connections.socket_context))

    def drop(self) -> None:
        if self.transport:
            self.transport.abort()
        else:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def data_received(self, data: bytes) -> None:
        """A request in thousands of tiny chunks, or one that never ends, is cut off by what it costs to read."""
        for start in range(0, len(data), _SLICE):
            began = time.thread_time()
            super().data_received(data[start : start + _SLICE])
            self._parsing_seconds += min(time.thread_time() - began, _MOST_PARSING_SECONDS / 2)
            if self._parsing_seconds > _MOST_PARSING_SECONDS:
                self.drop()
            if self.transport.is_closing() or self not in self.connections:
                return
        self._sort()

    def send_400_response(self, msg: str) -> None:
        """HTTP allows no body in the answer to a HEAD, and no second answer once one has begun."""
        with contextlib.suppress(h11.LocalProtocolError):
            super().send_400_response(msg)
        self.transport.close()

    def handle_websocket_upgrade(self, event: h11.Request) -> None:
        self._forget()
        super().handle_websocket_upgrade(event)

    def on_response_complete(self) -> None:
        self._parsing_seconds = 0
        super().on_response_complete()
        self._sort()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._sort()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._sort()

    def connection_lost(self, exc: Any) -> None:
        super().connection_lost(exc)
        self._forget()

    def _forget(self) -> None:
        self._all.waiting.discard(self.drop)
        self._all.idle.discard(self.drop)

    def _sort(self) -> None:
        """Into waiting for its client, being answered, or idle between requests."""
        if self not in self.connections:
            return
        theirs = self.conn.their_state
        is_half_sent = theirs is h11.SEND_BODY or (theirs is h11.IDLE and self.conn.trailing_data[0])
        self._all.idle.discard(self.drop)
        if is_half_sent or self.flow.write_paused or self.transport.is_closing():
            self._all.waiting.add(self.drop)
            return
        self._all.waiting.discard(self.drop)
        if theirs is h11.IDLE:
            self._all.idle.add(self.drop)
