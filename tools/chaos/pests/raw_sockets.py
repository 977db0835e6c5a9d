"""What a pest can do on a WebSocket that the SDK would never do."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from websockets.asyncio.client import ClientConnection, connect
from websockets.frames import Frame, Opcode

from tapete.v1.socket_pb2 import CancelCall, ClientFrame, ClientFrames, OpenCall
from tapete_rpc.socket_client import LARGEST_CLIENT_MESSAGE, socket_path

_CALLS = 100


@asynccontextmanager
async def opened(address: str, service: str, forwarded_for: Sequence[str]) -> AsyncIterator[ClientConnection]:
    """It ends with no goodbye."""
    headers = [("x-forwarded-for", line) for line in forwarded_for]
    url = address + socket_path(f"tapete.v1.{service}")
    socket = await connect(url, additional_headers=headers, proxy=None, ping_interval=None, compression=None)
    try:
        yield socket
    finally:
        socket.transport.abort()


def opening(call: int, method: str, token: str = "", request: bytes = b"") -> ClientFrame:
    return ClientFrame(call=call, open=OpenCall(method=f"/tapete.v1.{method}", token=token, request=request))


def message_of(frames: Sequence[ClientFrame]) -> bytes:
    """As it goes on the wire, so that it can be written with no wait."""
    return Frame(Opcode.BINARY, ClientFrames(frames=frames).SerializeToString()).serialize(mask=True)


def wastes(token: str) -> dict[str, bytes]:
    """By name, bytes to write to a socket of the lobby."""
    calls = [opening(call, "LobbyService/ListGames", token) for call in range(1, _CALLS + 1)]
    cancels = [ClientFrame(call=each.call, cancel=CancelCall()) for each in calls]
    return {
        "calls": message_of(calls),
        "calls with no token": message_of([opening(each.call, "LobbyService/ListGames") for each in calls]),
        "opened and cancelled": message_of(
            [each for pair in zip(calls, cancels, strict=True) for each in pair]
        ),
        "opened twice": message_of(calls[:1] * _CALLS),
        "frames of no call": message_of(cancels),
        "pings": Frame(Opcode.PING, b"").serialize(mask=True) * _CALLS,
        "half a message": Frame(Opcode.BINARY, bytes(LARGEST_CLIENT_MESSAGE)).serialize(mask=True)[:-1],
    }
