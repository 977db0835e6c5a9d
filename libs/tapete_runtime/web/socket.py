"""One WebSocket: its handshake, its messages, and what keeps its client from wasting the server's time."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, cast

from google.protobuf.message import DecodeError
from prometheus_client import Counter, Gauge
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import OPEN
from websockets.server import ServerProtocol

from tapete.v1.socket_pb2 import ClientFrame, ClientFrames
from tapete_rpc.socket_client import LARGEST_CLIENT_MESSAGE, socket_path
from tapete_runtime.auth.tokens import Role
from tapete_runtime.limits.budget import OVERDRAFT, Budget
from tapete_runtime.limits.unused import UnusedConnections
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.addresses import headers_of, peer_of
from tapete_runtime.rpc.dispatcher import Dispatcher, Method
from tapete_runtime.web.socket_calls import SocketCalls
from tapete_runtime.web.socket_credit import MOST_CREDIT, Credit

QUIET_SECONDS, PONG_SECONDS = 20.0, 9.0
"""A client that sends nothing for the first is pinged, and has the second to answer."""
PAUSED_PER_PLAYER = 16
"""Each holds what it had read before its player's debt stopped it."""
_SLICE = 8192
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.05, 1
_FULL_BATCH = 64 * 1024
_LINK_BUFFER = 4 * 1024 * 1024
_SHARED_HEADERS = ("x-forwarded-", "tapete-")

_SILENT = logging.Logger("websockets", logging.CRITICAL)  # it would report each connection
_OPEN = Gauge("tapete_sockets", "WebSockets that are open.")
_CLOSED = Counter(
    "tapete_sockets_closed", "WebSockets that the server closed for their client's fault.", ["why"]
)
for _why in ("unreadable", "waste", "debt", "silence"):
    _CLOSED.labels(_why)  # or a rate would miss the first


@dataclass(frozen=True)
class SocketContext:
    """What all the sockets of a process share."""

    dispatcher: Dispatcher
    methods: Mapping[str, Method]
    origins: Collection[str]
    waiting: UnusedConnections
    idle: UnusedConnections
    connections: set[Any]
    """The web server's. It calls `shutdown` on each as it stops, and waits until they have gone."""


class Socket(asyncio.Protocol):
    """It takes a connection over from the web server, and is first given the request to upgrade.

    A link is another replica's socket, with a service's token in its handshake. Its calls are many players', so
    none of them may hold it up, and all that is sent in one turn of the event loop is one message.
    """

    transport: asyncio.Transport
    _credit: Credit
    """It has this from its handshake on, as it has its calls."""

    def __init__(self, context: SocketContext) -> None:
        self.is_link = self.is_full = False
        self._context = context
        self._protocol = ServerProtocol(max_size=LARGEST_CLIENT_MESSAGE, logger=_SILENT)
        self._calls: SocketCalls | None = None
        self._fragments = b""
        self._batch = bytearray()
        self._room: asyncio.Event | None = None
        self._unread = b""
        self._untaken: deque[ClientFrame] = deque()
        self._is_paused = self._is_busy = self._was_used = self._is_pinged = self._is_half_sent = False
        self._debtor: Budget | None = None
        self._heard_at = time.monotonic()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast("asyncio.Transport", transport)
        self._context.connections.add(self)
        self._sort()
        _OPEN.inc()

    def connection_lost(self, exc: Exception | None) -> None:
        self._context.connections.discard(self)
        if self._calls is not None:
            self._calls.close()
            self._credit.end()
        self._sort()
        self._calls = None
        self._set_debtor(None)
        _OPEN.dec()

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), _SLICE):
            if self._is_paused:
                self._unread += data[start:]
                return
            self._protocol.receive_data(data[start : start + _SLICE])
            if self._calls is not None:
                self._credit.count_read()
            elif self._protocol.handshake_exc:
                self._refuse_late()
                return
            for event in self._protocol.events_received():
                if isinstance(event, Request):
                    self._meet(event)
                elif isinstance(event, Frame) and self._protocol.state is OPEN:
                    self._take(event)
            self._judge()
            if self.transport.is_closing():
                return

    def pause_writing(self) -> None:
        self.is_full, self._room = True, asyncio.Event()
        self._sort()

    def resume_writing(self) -> None:
        self.is_full = False
        if self._room:
            self._room.set()
        self._sort()

    def send(self, frames: bytes) -> None:
        """A serialised `ServerFrames`. Two of them joined are one with the frames of both."""
        if not self.is_link:
            self._send(frames)
            return
        if not self._batch:
            asyncio.get_running_loop().call_soon(self._send_batch)
        self._batch += frames
        if len(self._batch) > _FULL_BATCH:
            self._send_batch()

    async def room(self) -> None:
        if self._room:
            await self._room.wait()

    def on_busy(self, is_busy: bool) -> None:
        self._is_busy, self._was_used = is_busy, True
        self._sort()
        if self._calls is not None and self._calls.is_stopping and not is_busy:
            self.shutdown()

    def look(self, now: float) -> None:
        """To be called about twice a second, for each of thousands."""
        if now <= self._heard_at + QUIET_SECONDS:
            return
        if now > self._heard_at + QUIET_SECONDS + PONG_SECONDS and self._is_pinged:
            _CLOSED.labels("silence").inc()
            self.drop()
        elif not self._is_pinged and self._protocol.state is OPEN:
            self._is_pinged, self._heard_at = True, now - QUIET_SECONDS  # this process may have stalled
            self._protocol.send_ping(b"")
            self._write()

    def shutdown(self) -> None:
        """It takes no new call, and closes when those that are open have ended."""
        if self._calls is not None:
            self._calls.is_stopping = True
        if not self._calls:
            self._send_batch()
            self._protocol.fail(CloseCode.SERVICE_RESTART, "This server is stopping.")
            self._write()

    def drop(self) -> None:
        self.transport.abort()

    def _meet(self, request: Request) -> None:
        """An address in debt is answered late, or a client that connected over and over would have the core."""
        dispatcher = self._context.dispatcher
        headers = headers_of((name.lower(), value) for name, value in request.headers.raw_items())
        peer = peer_of(*(self.transport.get_extra_info("peername") or ("", 0))[:2])
        if "authorization" in headers and dispatcher.identify(headers, lambda: peer).role is Role.SERVICE:
            self.is_link = True
            self.transport.set_write_buffer_limits(_LINK_BUFFER)
        shared = {name: value for name, value in headers.items() if name.startswith(_SHARED_HEADERS)}
        self._calls = SocketCalls(dispatcher, self._context.methods, self, shared, lambda: peer)
        self._credit = Credit(
            dispatcher.budgets, dispatcher.network_of(Caller(None, "", shared, lambda: peer))
        )
        if self.is_link or not (wait := self._credit.address_wait()):
            self._shake_hands(request, headers)
        else:
            self.transport.pause_reading()
            asyncio.get_running_loop().call_later(
                min(wait, _LONGEST_PAUSE), self._shake_hands, request, headers
            )

    def _refuse_late(self) -> None:
        """A handshake that cannot be read names no address to charge, and its client may try again at once."""
        self.transport.pause_reading()
        asyncio.get_running_loop().call_later(_LONGEST_PAUSE, self._write)

    def _shake_hands(self, request: Request, headers: Mapping[str, str]) -> None:
        if not self.transport.is_closing():
            self._protocol.send_response(
                self._refusal(request.path, headers) or self._protocol.accept(request)
            )
            self.transport.resume_reading()
            self._write()
            self._sort()

    def _refusal(self, target: str, headers: Mapping[str, str]) -> Response | None:
        paths = {socket_path(path.split("/")[1]) for path in self._context.methods}
        if target.partition("?")[0] not in paths:
            return self._protocol.reject(
                HTTPStatus.NOT_FOUND, f"The sockets here are {', '.join(sorted(paths))}.\n"
            )
        origin, allowed = headers.get("origin"), self._context.origins
        if origin and not (
            "*" in allowed or origin in allowed or origin.partition("://")[2] == headers.get("host")
        ):
            return self._protocol.reject(
                HTTPStatus.FORBIDDEN, "This page's origin is not in `web.origins`.\n"
            )
        return None

    def _take(self, frame: Frame) -> None:
        self._credit.left -= 1
        self._heard_at, self._is_pinged = time.monotonic(), False
        if frame.opcode is Opcode.BINARY or frame.opcode is Opcode.CONT:
            self._fragments += frame.data
            if frame.fin:
                message, self._fragments = self._fragments, b""
                self._take_message(message)
        elif frame.opcode is Opcode.TEXT:
            self._close(
                CloseCode.UNSUPPORTED_DATA, "unreadable", "Send binary tapete.v1.ClientFrames, not text."
            )

    def _take_message(self, message: bytes) -> None:
        try:
            frames = ClientFrames.FromString(message).frames
        except DecodeError:
            self._close(CloseCode.INVALID_DATA, "unreadable", "The message is not a tapete.v1.ClientFrames.")
            return
        if len(frames) > MOST_CREDIT:
            self._credit.left -= MOST_CREDIT  # they were parsed, so its address pays
            self._close(CloseCode.MESSAGE_TOO_BIG, "waste", f"A message holds {MOST_CREDIT} frames at most.")
            return
        self._untaken.extend(frames)
        self._take_frames()

    def _take_frames(self) -> None:
        """Up to the first whose player is in debt."""
        assert self._calls is not None
        while self._untaken and not self._debtor:
            payer = self._calls.take(frame := self._untaken.popleft())
            if not self.is_link:
                self._count(payer, len(frame.request or frame.open.request))

    def _count(self, payer: Caller | None, size: int) -> None:
        """A player's debt holds up their socket. An address's must not, since it may be a neighbour's."""
        self._credit.left -= 1
        if payer and payer.identity:
            self._credit.player = payer.budget
        is_in_debt = payer is not None and payer.budget is not None and payer.budget.wait(OVERDRAFT) > 0
        if payer and (payer.identity or not is_in_debt):
            self._credit.earn(size)
            if is_in_debt:
                self._set_debtor(payer.budget)
            return
        if payer:
            self._credit.forfeit()
        if self._credit.left < 0:
            self._untaken.clear()

    def _judge(self) -> None:
        """After each slice of what it sends: whether to go on, to pause or to close."""
        is_limited = self._calls is not None and not self.is_link
        if is_limited:
            self._credit.settle()
            if self._debtor and self._debtor.paused_sockets > PAUSED_PER_PLAYER:
                self._close(CloseCode.TRY_AGAIN_LATER, "debt", "You are past the limit work_percent.")
            elif self._credit.left < 0 and not self._untaken:
                self._close(CloseCode.POLICY_VIOLATION, "waste", "Too much of what you sent was of no use.")
        self._write()
        if self._is_half_sent != bool(self._fragments or self._protocol.reader.buffer):
            self._is_half_sent = not self._is_half_sent
            self._sort()
        if is_limited and (self._debtor or self.is_full) and not self.transport.is_closing():
            self._is_paused = True
            self.transport.pause_reading()
            asyncio.get_running_loop().call_later(_SHORTEST_PAUSE, self._resume, _SHORTEST_PAUSE)

    def _resume(self, paused: float) -> None:
        """While its player is in debt, or it leaves its answers unread, a client's own writes come to wait."""
        if self.transport.is_closing():
            return
        if self.is_full or (self._debtor and self._debtor.wait(OVERDRAFT)):
            pause = min(2 * paused, _LONGEST_PAUSE)
            asyncio.get_running_loop().call_later(pause, self._resume, pause)
            return
        self._is_paused, unread, self._unread = False, self._unread, b""
        self._set_debtor(None)
        self.transport.resume_reading()
        self._take_frames()
        self._judge()
        if not self.transport.is_closing():
            self.data_received(unread)

    def _set_debtor(self, debtor: Budget | None) -> None:
        if self._debtor:
            self._debtor.paused_sockets -= 1
        if debtor:
            debtor.paused_sockets += 1
        self._debtor = debtor

    def _send(self, message: bytes) -> None:
        if self._protocol.state is OPEN and not self.transport.is_closing():
            self.transport.write(Frame(Opcode.BINARY, message).serialize(mask=False))

    def _send_batch(self) -> None:
        if self._batch:
            self._send(bytes(self._batch))
            self._batch.clear()

    def _close(self, code: CloseCode, why: str, sentence: str) -> None:
        if self._protocol.state is OPEN:
            _CLOSED.labels(why).inc()
            self._protocol.fail(code, sentence)

    def _write(self) -> None:
        """What the WebSocket protocol has to say for itself. Empty bytes mean that it is over."""
        for data in self._protocol.data_to_send():
            if not self.transport.is_closing():
                if data:
                    self.transport.write(data)
                else:
                    self.transport.close()
                    self._sort()

    def _sort(self) -> None:
        """Into waiting for its client, carrying calls, or idle between calls."""
        waiting, idle = self._context.waiting, self._context.idle
        is_awaited = self._is_half_sent or not self._was_used
        idle.discard(self.drop)
        if self not in self._context.connections:
            waiting.discard(self.drop)
        elif self.is_full or self.transport.is_closing() or (is_awaited and not self.is_link):
            waiting.add(self.drop)
        else:
            waiting.discard(self.drop)
            if not (self._is_busy or self.is_link):
                idle.add(self.drop)
