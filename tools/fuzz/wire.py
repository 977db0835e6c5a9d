"""Sending a call to the server's two ports, on loopback, and reading what comes back."""

import asyncio
import base64
import re
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import grpc
import hpack
from google.rpc import error_details_pb2, status_pb2

from fuzz import socket_wire
from fuzz.calls import SILENCE, UNREAD, Call, Manner, Protocol, Reply, enveloped
from fuzz.rpcs import path_of
from tapete_rpc.channels import open_channel
from tapete_rpc.errors import TapeteError

_HOST = "127.0.0.1"
_MOST_LEFT_OPEN = 100
_MOST_RESPONSES = 20
_NEXT_RESPONSE_SECONDS = 0.03
_HALF_SENT = (Manner.HALF_CUT, Manner.HALF_LEFT)
_HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_DATA, _HEADERS, _SETTINGS = 0, 1, 4
_END_STREAM, _END_HEADERS = 1, 4
_LARGEST_FRAME = 2**14


class Wire:
    def __init__(self, grpc_port: int, web_port: int) -> None:
        self._grpc_port = grpc_port
        self._web_port = web_port
        self._channel = open_channel(f"{_HOST}:{grpc_port}")
        self._left_open: deque[Callable[[], object]] = deque()

    async def send(self, call: Call) -> Reply:
        if call.protocol is Protocol.SOCKET:
            return await self._send_on_socket(call)
        if call.protocol is not Protocol.GRPC:
            return await self._send_bytes(call, self._web_port, _http1_request(call))
        if call.manner in _HALF_SENT:
            return await self._send_bytes(call, self._grpc_port, _half_http2_request(call))
        return await self._send_grpc(call)

    async def aclose(self) -> None:
        while self._left_open:
            self._left_open.popleft()()
        await self._channel.close()

    def _end(self, call: Call, close: Callable[[], object]) -> None:
        if call.manner in (Manner.LEFT, Manner.HALF_LEFT):
            self._left_open.append(close)
        else:
            close()
        if len(self._left_open) > _MOST_LEFT_OPEN:
            self._left_open.popleft()()

    async def _send_grpc(self, call: Call) -> Reply:
        """On the wire every RPC is a two-way stream, so one with a single request can be sent none, or two."""
        method: Any = self._channel.stream_stream(path_of(call.rpc))
        stream = method(iter(call.bodies), metadata=tuple(call.headers))
        responses: list[bytes] = []
        try:
            if call.manner is not Manner.WHOLE:
                await asyncio.sleep(call.rng.uniform(0, 0.01))
                return UNREAD
            async with asyncio.timeout(call.patience) as limit:
                async for response in stream:
                    responses.append(response)
                    if len(responses) == _MOST_RESPONSES:
                        break
                    limit.reschedule(asyncio.get_running_loop().time() + _NEXT_RESPONSE_SECONDS)
        except grpc.aio.AioRpcError as failure:
            return Reply(socket_wire.reason_of(TapeteError.of(failure)), responses)
        except TimeoutError:
            if not responses:
                return SILENCE
        finally:
            self._end(call, stream.cancel)
        return Reply("OK", responses)

    async def _send_on_socket(self, call: Call) -> Reply:
        spoilt = not call.is_plain and call.rng.random() < 0.25
        handshake, messages = socket_wire.handshake(call), socket_wire.messages(call, spoilt=spoilt)
        if call.manner in _HALF_SENT:
            if call.rng.random() < 0.2:
                return await self._send_bytes(call, self._web_port, handshake)
            messages = messages[: call.rng.randrange(len(messages))]
        reader, writer = await asyncio.open_connection(_HOST, self._web_port)
        try:
            writer.write(handshake)
            status = (await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), call.patience))[9:12].decode()
            if status != "101":
                return Reply(f"http {status}")
            writer.write(messages)
            if call.manner is not Manner.WHOLE:
                await asyncio.sleep(call.rng.uniform(0, 0.01))
                return UNREAD
            return await socket_wire.reply_from(reader, call.patience, spoilt=spoilt)
        except TimeoutError:
            return SILENCE
        except (ConnectionError, asyncio.IncompleteReadError):
            return Reply("reset")  # it refused the request before it had all of it
        finally:
            self._end(call, partial(_abort, writer))

    async def _send_bytes(self, call: Call, port: int, request: bytes) -> Reply:
        if call.manner in _HALF_SENT and port == self._web_port:
            request = request[: -call.rng.randint(1, call.rng.choice((len(request), 5)))]
        reader, writer = await asyncio.open_connection(_HOST, port)
        writer.write(request)
        answer = b""
        try:
            if call.manner is not Manner.WHOLE:
                await asyncio.sleep(call.rng.uniform(0, 0.01))
                return UNREAD
            async with asyncio.timeout(call.patience) as limit:
                while len(answer) < 2**18 and (more := await reader.read(2**16)):
                    answer += more
                    limit.reschedule(asyncio.get_running_loop().time() + _NEXT_RESPONSE_SECONDS)
        except TimeoutError:
            if not answer:
                return SILENCE
        except ConnectionError:
            pass  # it refused the request before it had all of it
        finally:
            self._end(call, partial(_abort, writer))
        return Reply(_reason_in(answer))


def _abort(writer: asyncio.StreamWriter) -> None:
    """It takes the writer and not the transport, since a writer that is dropped closes its connection."""
    writer.transport.abort()


def _http1_request(call: Call) -> bytes:
    codec = "json" if call.protocol is Protocol.CONNECT_JSON else "proto"
    if call.protocol is Protocol.GRPC_WEB:
        kind, body = "grpc-web+proto", enveloped(call)
    elif call.rpc.server_streaming:
        kind, body = f"connect+{codec}", enveloped(call)
    else:
        kind, body = codec, b"".join(call.bodies)
    headers = {
        "host": _HOST,
        "connection": "close",
        "content-type": f"application/{kind}",
        "content-length": str(len(body)),
        **dict(call.headers),
    }
    verb = call.rng.choice(("GET", "OPTIONS", "HEAD", "PUT")) if call.rng.random() < 0.02 else "POST"
    lines = [f"{verb} {path_of(call.rpc)} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body


def _half_http2_request(call: Call) -> bytes:
    """gRPC's own client sends only whole messages. This stops within a message, and often within a frame."""
    start = {":method": "POST", ":scheme": "http", ":path": path_of(call.rpc), ":authority": _HOST}
    headers = [*start.items(), ("te", "trailers"), ("content-type", "application/grpc"), *call.headers]
    body = enveloped(call)[:_LARGEST_FRAME]
    frames = [
        (_SETTINGS, 0, 0, b""),
        (_HEADERS, _END_HEADERS, 1, hpack.Encoder().encode(headers, huffman=False)),
        (_DATA, call.rng.choice((0, _END_STREAM)), 1, body[: call.rng.randrange(len(body) or 1)]),
    ]
    request = _HTTP2_PREFACE + b"".join(
        len(payload).to_bytes(3) + bytes([kind, flags]) + stream.to_bytes(4) + payload
        for kind, flags, stream, payload in frames
    )
    return request[: call.rng.randrange(len(request))] if call.rng.random() < 0.3 else request


def _reason_in(answer: bytes) -> str:
    """Connect spells an error's details in JSON, and gRPC-Web in a header or a trailer."""
    details = re.findall(rb'ErrorInfo", ?"value": ?"([^"]+)"', answer)
    packed = [base64.b64decode(detail + b"==") for detail in details]
    for status in re.findall(rb"grpc-status-details-bin: ?(\S+)\r\n", answer):
        packed += [
            each.value for each in status_pb2.Status.FromString(base64.b64decode(status + b"==")).details
        ]
    with suppress(IndexError):
        return str(error_details_pb2.ErrorInfo.FromString(packed[0]).reason)
    is_refused = re.search(rb'grpc-status: ?[1-9]|\{"error":', answer)
    return "OK" if answer.startswith(b"HTTP/1.1 200") and not is_refused else f"http {answer[9:12].decode()}"
