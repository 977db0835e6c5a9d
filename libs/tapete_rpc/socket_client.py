"""The client's end of one WebSocket, which carries many calls. The SDK and the links between replicas both use it."""

import asyncio
import itertools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError
from grpc import StatusCode
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed, WebSocketException

from tapete.v1.socket_pb2 import CancelCall, ClientFrames, OpenCall, ServerFrames
from tapete_rpc.errors import TapeteError, of_transport

LARGEST_WEB_REQUEST = 64 * 1024  # far below gRPC's, because JSON is parsed in Python, on the tables' own loop
LARGEST_CLIENT_MESSAGE = 2 * LARGEST_WEB_REQUEST
_FULL_MESSAGE = LARGEST_WEB_REQUEST // 2
_FRAME_OVERHEAD = 100
_OPTIONS: dict[str, Any] = {
    "compression": None,
    "max_size": 8 * 1024 * 1024,
    "open_timeout": 5,
    # A frozen replica keeps its socket open: only an unanswered ping tells.
    "ping_interval": 10,
    "ping_timeout": 5,
    "close_timeout": 1,
}


def socket_path(service: str) -> str:
    """For a service's full name. It begins as the paths of its methods do, so a gateway routes it with them."""
    return f"/{service}/socket"


def too_large(size: int) -> TapeteError:
    sentence = f"The request has {size} bytes, and the limit on the web port is {LARGEST_WEB_REQUEST}."
    return of_transport(StatusCode.RESOURCE_EXHAUSTED, sentence)


class Listener(NamedTuple):
    on_response: Callable[[bytes], None]
    on_end: Callable[[TapeteError | None], None]
    """Called once, unless the call is cancelled."""


class SocketClient:
    """Calls may be opened before it has connected. All that is sent in one turn of the event loop is one message."""

    def __init__(self) -> None:
        self.is_closed = False
        self._socket: ClientConnection | None = None
        self._listeners: dict[int, Listener] = {}
        self._numbers = itertools.count(1)
        self._unsent: list[ClientFrames] = []
        self._last_size = 0

    @property
    def is_connected(self) -> bool:
        return self.has_connected and not self.is_closed

    @property
    def has_connected(self) -> bool:
        return self._socket is not None

    def abort(self) -> None:
        """With no farewell, which a silent server would not answer."""
        if self._socket:
            self._socket.transport.abort()

    async def run(self, url: str, **options: Any) -> TapeteError:
        """Until the socket closes. Gives the error that its calls ended with. `options` are those of `connect`."""
        problem = "It was closed."
        try:
            async with connect(url, **_OPTIONS | options) as self._socket:
                self._flush()
                with suppress(ConnectionClosed):
                    while True:
                        self._take(ServerFrames.FromString(await self._socket.recv(decode=False)))
        except (OSError, WebSocketException, DecodeError, ValueError) as error:  # the last is a bad port
            problem = f"{str(error).rstrip('.') or type(error).__name__}."
        finally:
            self.is_closed, listeners, self._listeners = True, self._listeners, {}
            sentence = f"There is no connection to {url}. {problem}"
            for listener in listeners.values():
                listener.on_end(of_transport(StatusCode.UNAVAILABLE, sentence))
        return of_transport(StatusCode.UNAVAILABLE, sentence)

    def open(self, method: str, token: str, request: bytes, listener: Listener) -> int:
        """Gives the call's number. The socket must not be closed."""
        call = next(self._numbers)
        self._listeners[call] = listener
        if self._fits(call, request):
            opening = OpenCall(method=method, token=token, request=request)
            self._message(len(request) + len(token)).frames.add(call=call, open=opening)
        return call

    def send(self, call: int, request: bytes) -> None:
        if call in self._listeners and self._fits(call, request):
            self._message(len(request)).frames.add(call=call, request=request)

    def cancel(self, call: int) -> None:
        if self._listeners.pop(call, None):
            self._message(0).frames.add(call=call, cancel=CancelCall())

    def _fits(self, call: int, request: bytes) -> bool:
        """If not, the call ends here. The server would close the socket, with all its other calls."""
        if len(request) <= LARGEST_WEB_REQUEST:
            return True
        listener = self._listeners[call]
        self.cancel(call)
        listener.on_end(too_large(len(request)))
        return False

    def _message(self, size: int) -> ClientFrames:
        """The one that is to carry a frame of about this size."""
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._flush)
        if not self._unsent or self._last_size > _FULL_MESSAGE:
            self._unsent.append(ClientFrames())
            self._last_size = 0
        self._last_size += size + _FRAME_OVERHEAD
        return self._unsent[-1]

    def _flush(self) -> None:
        if self._socket:
            unsent, self._unsent = self._unsent, []
            for message in unsent:
                broadcast([self._socket], message.SerializeToString())  # the one way to send with no `await`

    def _take(self, message: ServerFrames) -> None:
        for frame in message.frames:
            if listener := self._listeners.get(frame.call):
                if frame.HasField("response"):
                    listener.on_response(frame.response)
                if frame.HasField("end") and frame.call in self._listeners:
                    del self._listeners[frame.call]
                    listener.on_end(TapeteError.of_call_end(frame.end) if frame.end.code else None)
