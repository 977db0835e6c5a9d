"""Just enough of a gRPC client to make load.

A `grpc.aio` channel costs about as much CPU as the server that it measures, and on a small machine it takes that
from the server. This speaks the same HTTP/2 on a real connection, for a tenth of the cost.
"""

import asyncio
import functools
import struct
from collections.abc import Callable
from typing import Self

import hpack
from google.protobuf.message import Message

_DATA, _HEADERS, _RESET, _SETTINGS, _PING, _WINDOW_UPDATE = 0, 1, 3, 4, 6, 8
_END_STREAM, _ACK, _END_HEADERS = 1, 1, 4
_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_WINDOW = 2**30
_LARGEST_FRAME = 16_384

OnMessage = Callable[[bytes | None], object]
"""Given each message of a stream, and then None."""


def _frame(kind: int, flags: int, stream: int, payload: bytes = b"") -> bytes:
    return struct.pack(">IBI", len(payload) << 8 | kind, flags, stream) + payload


@functools.lru_cache(16)
def _header_block(path: str, token: str) -> bytes:
    headers = [(":method", "POST"), (":scheme", "http"), (":path", path), (":authority", "tapete")]
    headers += [
        ("content-type", "application/grpc"),
        ("te", "trailers"),
        ("authorization", f"Bearer {token}"),
    ]
    return hpack.Encoder().encode(
        [hpack.NeverIndexedHeaderTuple(*header) for header in headers], huffman=False
    )


class RawGrpcConnection(asyncio.Protocol):
    """It reads no status: a call that fails shows as a stream that ends too soon. It takes a gigabyte at most."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._next_stream = 1
        self._unread = b""
        self._streams: dict[int, tuple[OnMessage, bytearray]] = {}
        self._may_send, self._unsent = 65_535, list[bytes]()

    @classmethod
    async def to(cls, address: str, token: str) -> Self:
        host, _, port = address.rpartition(":")
        _, connection = await asyncio.get_running_loop().create_connection(
            lambda: cls(token), host, int(port)
        )
        return connection

    def open(self, path: str, first: Message, on_message: OnMessage, *, is_last: bool = False) -> int:
        stream, self._next_stream = self._next_stream, self._next_stream + 2
        self._streams[stream] = on_message, bytearray()
        self._transport.write(_frame(_HEADERS, _END_HEADERS, stream, _header_block(path, self._token)))
        self.send(stream, first, is_last=is_last)
        return stream

    def send(self, stream: int, message: Message, *, is_last: bool = False) -> None:
        raw = message.SerializeToString()
        assert len(raw) + 5 <= _LARGEST_FRAME
        self._unsent.append(
            _frame(_DATA, _END_STREAM * is_last, stream, struct.pack(">BI", 0, len(raw)) + raw)
        )
        self._flush()

    async def call(self, path: str, request: Message) -> bytes:
        answer: asyncio.Future[bytes | None] = asyncio.get_running_loop().create_future()

        def take_first(message: bytes | None) -> None:
            if not answer.done():
                answer.set_result(message)

        self.open(path, request, take_first, is_last=True)
        if (response := await answer) is None:
            raise RuntimeError(f"{path} failed.")
        return response

    def close(self) -> None:
        self._streams.clear()
        self._transport.close()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._transport = transport
        stream_window = _frame(_SETTINGS, 0, 0, struct.pack(">HI", 4, _WINDOW))
        transport.write(_PREFACE + stream_window + _frame(_WINDOW_UPDATE, 0, 0, struct.pack(">I", _WINDOW)))

    def connection_lost(self, error: Exception | None) -> None:
        for stream in list(self._streams):
            self._streams.pop(stream)[0](None)

    def data_received(self, data: bytes) -> None:
        data, start = self._unread + data, 0
        while len(data) - start >= 9:
            head, flags, stream = struct.unpack_from(">IBI", data, start)
            if (end := start + 9 + (head >> 8)) > len(data):
                break
            self._take(head & 255, flags, stream, data[start + 9 : end])
            start = end
        self._unread = data[start:]

    def _take(self, kind: int, flags: int, stream: int, payload: bytes) -> None:
        if kind == _DATA and stream in self._streams:
            on_message, unread = self._streams[stream]
            unread += payload
            while len(unread) >= 5 and len(unread) >= (end := 5 + int.from_bytes(unread[1:5])):
                message, unread[:end] = bytes(unread[5:end]), b""
                on_message(message)
        elif (kind == _RESET or (kind == _HEADERS and flags & _END_STREAM)) and stream in self._streams:
            self._streams.pop(stream)[0](None)
        elif kind in (_SETTINGS, _PING) and not flags & _ACK:
            self._transport.write(_frame(kind, _ACK, 0, payload if kind == _PING else b""))
        elif kind == _WINDOW_UPDATE and stream == 0:
            self._may_send += int.from_bytes(payload)
            self._flush()

    def _flush(self) -> None:
        while self._unsent and len(self._unsent[0]) - 9 <= self._may_send:
            self._may_send -= len(self._unsent[0]) - 9
            self._transport.write(self._unsent.pop(0))
