"""Just enough of a client of the socket to make load: one call on a connection of its own, with no task or timer.

Thousands of a WebSocket library's clients would take half a core from the server that they measure.
"""

import asyncio
import struct
from collections.abc import Callable
from typing import Self

from google.protobuf.message import Message

from tapete.v1.socket_pb2 import ClientFrame, ClientFrames, OpenCall, ServerFrames
from tapete_rpc.socket_client import socket_path

_CALL = 1
_BINARY, _PING, _PONG = 0x82, 0x89, 0x8A
_MASKED, _NO_MASK = 0x80, bytes(4)
_LENGTH_BYTES = {126: 2, 127: 8}
_HANDSHAKE = (
    "GET {path} HTTP/1.1\r\nHost: tapete\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


class RawSocketCall(asyncio.Protocol):
    """`on_response` is given each response. `on_end` is told why the call or its connection ended."""

    def __init__(
        self, call: OpenCall, on_response: Callable[[bytes], None], on_end: Callable[[str], None]
    ) -> None:
        self._call = call
        self._on_response = on_response
        self._on_end = on_end
        self._unread = b""
        self._is_upgraded = False

    async def open(self, address: str) -> Self:
        host, _, port = address.removeprefix("ws://").rpartition(":")
        await asyncio.get_running_loop().create_connection(lambda: self, host, int(port))
        return self

    def send(self, request: Message) -> None:
        self._send(ClientFrame(call=_CALL, request=request.SerializeToString()))

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._transport = transport
        transport.write(_HANDSHAKE.format(path=socket_path(self._call.method.split("/")[1])).encode())

    def connection_lost(self, error: Exception | None) -> None:
        self._on_end(f"The connection was closed: {error or self._unread!r}")

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self._is_upgraded and data.startswith(b"HTTP/1.1 101") and b"\r\n\r\n" in data:
            self._is_upgraded, data = True, data.partition(b"\r\n\r\n")[2]
            self._send(ClientFrame(call=_CALL, open=self._call))
        while self._is_upgraded and len(data) >= 2:
            start = 2 + _LENGTH_BYTES.get(data[1], 0)
            end = start + (int.from_bytes(data[2:start]) or data[1])
            if end > len(data):
                break
            self._take(data[0], data[start:end])
            data = data[end:]
        self._unread = data

    def _take(self, kind: int, payload: bytes) -> None:
        if kind == _BINARY:
            for frame in ServerFrames.FromString(payload).frames:
                self._on_response(frame.response)
                if frame.HasField("end"):
                    self._on_end(f"The call ended: {frame.end}")
        elif kind == _PING:
            self._write(_PONG, payload)

    def _send(self, frame: ClientFrame) -> None:
        self._write(_BINARY, ClientFrames(frames=[frame]).SerializeToString())

    def _write(self, kind: int, payload: bytes) -> None:
        size = len(payload)
        length = bytes([_MASKED | size]) if size < 126 else struct.pack(">BH", _MASKED | 126, size)
        self._transport.write(bytes([kind]) + length + _NO_MASK + payload)
