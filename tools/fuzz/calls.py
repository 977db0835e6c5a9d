"""One call of the run: who sends what, by which protocol, and how it is spoilt."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random
from typing import Any, NamedTuple

from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from fuzz.odd_values import odd_json, odd_length, odd_number

_SHOWN = 400
_ODD_HEADERS = {
    "authorization": ("Bearer", "Bearer a.b.c", "Bearer e30.e30.", "Basic x", "Bearer eyJraWQiOltdfQ.e30."),
    "x-forwarded-for": ("", ",", "unknown", "[::1", "::ffff:0:0", "fe80::1%0", "192.0.2.1:x", "1," * 2000),
    "tapete-forwarded": ("", "1", "x" * 3000),
    "grpc-encoding": ("gzip", "none"),
}
_ODD_WEB_HEADERS = {
    **_ODD_HEADERS,
    "authorization": (*_ODD_HEADERS["authorization"], "Bearer \xff\xfe"),
    "x-forwarded-for": (*_ODD_HEADERS["x-forwarded-for"], "\xb2.\xb2.\xb2.\xb2"),
    "connect-timeout-ms": ("0", "1", "-1", "x", "9" * 30),
    "grpc-timeout": ("0n", "1m", "S", "9" * 30 + "H"),
    "content-encoding": ("gzip", "br"),
    "content-type": ("", "text/plain", "application/grpc", "application/json; charset=x"),
    "content-length": ("0", "-1", "9" * 30),
    "transfer-encoding": ("chunked",),
    "origin": ("null", "\xff"),
    "expect": ("100-continue",),
    "upgrade": ("websocket", "h2c"),
    "x-padding": ("x" * 70_000,),
}


class Protocol(StrEnum):
    GRPC = "grpc"
    CONNECT_JSON = "connect_json"
    CONNECT_PROTO = "connect_proto"
    GRPC_WEB = "grpc_web"
    SOCKET = "socket"


class Manner(StrEnum):
    WHOLE = "sent whole"
    CUT = "sent whole, and cut off at once"
    LEFT = "sent whole, and left unread"
    HALF_CUT = "half sent, and cut off"
    HALF_LEFT = "half sent, and left open"


class Reply(NamedTuple):
    reason: str
    """`OK`, an error's reason, or in lower case what came in place of an answer from Tapete."""
    responses: Sequence[bytes] = ()


UNREAD = Reply("unread")
SILENCE = Reply("silence")


@dataclass
class Call:
    number: int
    rpc: MethodDescriptor
    role: str
    protocol: Protocol
    manner: Manner
    headers: list[tuple[str, str]]
    bodies: list[bytes]
    patience: float
    """Seconds to wait for the first answer."""
    rng: Random
    is_plain: bool = False
    """Nothing around its requests is to be spoilt."""

    def __str__(self) -> str:
        headers = [
            (name, value[:60]) for name, value in self.headers if not value.startswith("Bearer eyJhbGci")
        ]
        bodies = ", ".join(f"{len(body)} bytes {body[:_SHOWN]!r}" for body in self.bodies)
        return (
            f"request {self.number}, {self.rpc.name} by {self.role} over {self.protocol}, {self.manner}, "
            f"headers {headers}: {bodies}"
        )


def odd_header(rng: Random, protocol: Protocol) -> tuple[str, str]:
    name, values = rng.choice(list((_ODD_HEADERS if protocol is Protocol.GRPC else _ODD_WEB_HEADERS).items()))
    return name, rng.choice(values)


def body_of(message: Message, protocol: Protocol, rng: Random, *, spoilt: bool) -> bytes:
    if protocol is not Protocol.CONNECT_JSON:
        body = message.SerializeToString(deterministic=True)
    elif spoilt and rng.random() < 0.6:
        return json.dumps(_mistyped(json_format.MessageToDict(message), rng)).encode()
    else:
        body = json.dumps(json_format.MessageToDict(message), ensure_ascii=False).encode()
    return damaged(body, rng) if spoilt else body


def enveloped(call: Call) -> bytes:
    """The bodies as gRPC and the streams of Connect frame them. Now and then a frame's flags or length are untrue."""
    frames = b""
    for body in call.bodies:
        flags = call.rng.choice((1, 2, 128, 255)) if call.rng.random() < 0.03 else 0
        length = abs(odd_number(call.rng, 32)) if call.rng.random() < 0.03 else len(body)
        frames += bytes([flags]) + length.to_bytes(4) + body
    return frames


def _mistyped(value: Any, rng: Random) -> Any:
    if isinstance(value, dict) and value and rng.random() < 0.9:
        key = rng.choice(sorted(value))
        return value | {key: _mistyped(value[key], rng)}
    if isinstance(value, list) and value and rng.random() < 0.7:
        return [_mistyped(value[0], rng), *value[1:]]
    return odd_json(rng)


def damaged(body: bytes, rng: Random) -> bytes:
    place = rng.randint(0, len(body))
    match rng.randrange(6):
        case 0:
            return body[:place]
        case 1:
            return body[:place] + rng.randbytes(1) + body[place + 1 :]
        case 2:
            return body[:place] + b"\xed\xa0\x80" + body[place + 3 :]  # half a surrogate pair
        case 3:
            return body * 2
        case 4:
            return rng.choice((b"[", b'{"a":', b"\x0b", b"\xff", b"9")) * odd_length(rng)  # deep, or endless
        case _:
            return rng.randbytes(odd_length(rng))
