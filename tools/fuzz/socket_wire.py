"""A call as the bytes of a WebSocket of its own, and what came back on it."""

import asyncio
from contextlib import suppress
from random import Random

from websockets.frames import Frame, Opcode
from websockets.protocol import CLIENT, OPEN, Protocol

from fuzz.calls import SILENCE, Call, Reply, damaged
from fuzz.odd_values import odd_number
from fuzz.rpcs import path_of
from tapete.v1.socket_pb2 import CancelCall, ClientFrame, ClientFrames, OpenCall, ServerFrames
from tapete_rpc.errors import TapeteError
from tapete_rpc.socket_client import socket_path

_PATH = socket_path("tapete.v1.TableService")
_MOST_RESPONSES = 20
_NEXT_RESPONSE_SECONDS = 0.03
_SPOILT_SECONDS = 0.2


def handshake(call: Call) -> bytes:
    """Now and then it has the token too, which makes a service's socket a link."""
    headers = {
        "host": "127.0.0.1",
        "connection": "upgrade",
        "upgrade": "websocket",
        "sec-websocket-version": "13",
        "sec-websocket-key": "A" * 22 + "==",
        **{name: value for name, value in call.headers if name != "authorization" or call.rng.random() < 0.2},
    }
    lines = [f"GET {_PATH} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode("latin-1")


def messages(call: Call, *, spoilt: bool) -> bytes:
    """What is spoilt is the call's frames, the bytes of their message, or the WebSocket frames around that."""
    token = dict(call.headers).get("authorization", "").removeprefix("Bearer ")
    frames = [
        ClientFrame(call=1, request=body)
        if place
        else ClientFrame(call=1, open=OpenCall(method=path_of(call.rpc), token=token, request=body))
        for place, body in enumerate(call.bodies)
    ]
    layer = call.rng.choice(("frames", "message", "websocket")) if spoilt else ""
    if layer == "frames":
        frames = _with_odd_frames(frames, call.rng)
    message = ClientFrames(frames=frames).SerializeToString()
    if layer == "websocket":
        return _oddly_framed(message, call.rng)
    return _framed(Opcode.BINARY, damaged(message, call.rng) if layer == "message" else message)


async def reply_from(reader: asyncio.StreamReader, patience: float, *, spoilt: bool) -> Reply:
    """To call 1. A spoilt call may rightly get none."""
    protocol, responses = Protocol(CLIENT, state=OPEN, max_size=None), list[bytes]()
    with suppress(TimeoutError):
        async with asyncio.timeout(_SPOILT_SECONDS if spoilt else patience) as limit:
            while len(responses) < _MOST_RESPONSES:
                if protocol.close_rcvd or not (more := await reader.read(2**16)):
                    return Reply(
                        f"closed {protocol.close_rcvd.code if protocol.close_rcvd else ''}", responses
                    )
                protocol.receive_data(more)
                for event in protocol.events_received():
                    if isinstance(event, Frame) and event.opcode is Opcode.BINARY:
                        frames = ServerFrames.FromString(bytes(event.data)).frames
                        for frame in (each for each in frames if each.call == 1):
                            responses += [frame.response] * (frame.HasField("response") and not spoilt)
                            if frame.HasField("end"):
                                error = frame.end.code and TapeteError.of_call_end(frame.end)
                                return Reply(reason_of(error) if error else "OK", responses)
                            limit.reschedule(asyncio.get_running_loop().time() + _NEXT_RESPONSE_SECONDS)
    return Reply("OK", responses) if responses else Reply("ignored") if spoilt else SILENCE


def reason_of(error: TapeteError) -> str:
    return error.reason.lower() if error.is_from_grpc else error.reason


def _with_odd_frames(frames: list[ClientFrame], rng: Random) -> list[ClientFrame]:
    number = rng.choice((1, 1, 0, abs(odd_number(rng, 32))))
    odd = rng.choice(
        (
            ClientFrame(call=number),
            ClientFrame(call=number, cancel=CancelCall()),
            ClientFrame(call=number, request=rng.randbytes(rng.choice((0, 9, 70_000)))),
            ClientFrame(call=number, open=OpenCall(method=rng.choice(("", "/", "\0", "/x" * 9000)))),
            *frames[:1],
        )
    )
    place, times = (
        rng.randint(0, len(frames)),
        rng.choice((1, 1, 2, 300, 3000)) if odd.ByteSize() < 999 else 1,
    )
    return [*frames[:place], *[odd] * times, *frames[place:]]


def _oddly_framed(message: bytes, rng: Random) -> bytes:
    whole, place = _framed(Opcode.BINARY, message), rng.randint(0, len(message))
    match rng.randrange(7):
        case 0:
            return _framed(rng.choice((Opcode.TEXT, Opcode.CONT)), message)
        case 1:
            between = _framed(rng.choice((Opcode.PING, Opcode.PONG, Opcode.BINARY)), b"")
            first = _framed(Opcode.BINARY, message[:place], fin=False)
            return first + between + _framed(Opcode.CONT, message[place:])
        case 2:
            return Frame(Opcode.BINARY, message).serialize(mask=False)
        case 3:
            return b"\x82\xff" + abs(odd_number(rng, 64)).to_bytes(8) + bytes(4) + message  # an untrue length
        case 4:
            return rng.randbytes(1) + whole[1:]
        case 5:
            return _framed(Opcode.PING, b"x") * rng.choice((1, 3000)) + whole
        case _:
            return whole + _framed(Opcode.CLOSE, rng.randbytes(rng.randrange(9))) + whole


def _framed(opcode: Opcode, data: bytes, *, fin: bool = True) -> bytes:
    return Frame(opcode, data, fin).serialize(mask=True)
