"""The calls that one WebSocket carries: each is opened, run through the dispatcher, and ended."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import aclosing
from typing import Any, Protocol

from google.protobuf.message import Message
from grpc import StatusCode

from tapete.v1.socket_pb2 import CallEnd, ClientFrame, OpenCall, ServerFrame, ServerFrames
from tapete_rpc.errors import TapeteError, of_transport, unavailable
from tapete_rpc.socket_client import LARGEST_WEB_REQUEST, too_large
from tapete_rules.core.wire import nested
from tapete_runtime.auth.tokens import LONGEST_AUTHORIZATION
from tapete_runtime.limits.metering import BYTE, MESSAGE_IN, metered
from tapete_runtime.limits.rate_limit import past_limit
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.dispatcher import Dispatcher, Method, wire_form
from tapete_runtime.rpc.feeds import each_response
from tapete_runtime.rpc.open_streams import Stream
from tapete_runtime.rpc.requests import Requests

CALLS_PER_SOCKET = 256
_MOST_EARLY_BYTES = LARGEST_WEB_REQUEST
_FRAMES, _RESPONSE = ServerFrames.FRAMES_FIELD_NUMBER, ServerFrame.RESPONSE_FIELD_NUMBER
_WENT_WELL = ServerFrame(end=CallEnd()).SerializeToString()


class Wire(Protocol):
    """What calls need of their socket."""

    is_link: bool
    is_full: bool
    """Its client is not reading as fast as it is written to."""

    def send(self, frames: bytes) -> None: ...
    async def room(self) -> None: ...
    def on_busy(self, is_busy: bool) -> None: ...


class SocketCalls:
    def __init__(
        self,
        dispatcher: Dispatcher,
        methods: Mapping[str, Method],
        wire: Wire,
        headers: Mapping[str, str],
        peer: Callable[[], str],
    ) -> None:
        """`headers` are those of the handshake, which every call shares."""
        self.is_stopping = False
        self._dispatcher = dispatcher
        self._methods = methods
        self._wire = wire
        self._headers = headers
        self._peer = peer
        self._open: dict[int, _Call] = {}

    def __bool__(self) -> bool:
        return bool(self._open)

    def take(self, frame: ClientFrame) -> Caller | None:
        """Gives whoever pays for the frame. None if it was of no use."""
        kind, call = frame.WhichOneof("kind"), self._open.get(frame.call)
        if call is None:
            return self._begin(frame.call, frame.open) if kind == "open" else None
        if kind == "request" and call.is_two_way:
            call.put(frame.request)
        elif kind == "cancel":
            call.caller.charge(MESSAGE_IN)  # it may not have been admitted yet, and so not paid for
            self._end(call)
        else:
            call.caller.charge(MESSAGE_IN)
            sentence = "That call is open already." if kind == "open" else "That frame is not for this call."
            call.fail(TapeteError(StatusCode.INVALID_ARGUMENT, "UNREADABLE_REQUEST", sentence))
            return None
        return call.caller

    def close(self) -> None:
        for call in list(self._open.values()):
            self._end(call)

    def _begin(self, number: int, opening: OpenCall) -> Caller | None:
        method, request = self._methods.get(opening.method), opening.request
        if refusal := self._refusal(method, len(request)):
            self._wire.send(_ending(number, refusal))
            return None
        assert method
        token = opening.token[:LONGEST_AUTHORIZATION]  # enough to refuse, and no more is held while it waits
        own = {"authorization": f"Bearer {token}"} if token else {}
        caller = self._dispatcher.identify({**self._headers, **own}, self._peer)
        caller.charge(len(request) * BYTE)
        call = self._open[number] = _Call(self._dispatcher, self._wire, number, method, caller, self._end)
        call.start(request)
        self._wire.on_busy(True)
        return caller

    def _refusal(self, method: Method | None, size: int) -> TapeteError | None:
        if method is None:
            return of_transport(StatusCode.UNIMPLEMENTED, "This server has no such method.")
        if size > LARGEST_WEB_REQUEST:
            return too_large(size)
        if self.is_stopping:
            return unavailable("SERVER_STOPPING", "This server is stopping. Call again.")
        if len(self._open) >= CALLS_PER_SOCKET and not self._wire.is_link:
            return past_limit("calls_per_socket", CALLS_PER_SOCKET, 0.25)
        return None

    def _end(self, call: "_Call") -> None:
        call.stop()
        del self._open[call.number]
        if not self._open:
            self._wire.on_busy(False)


class _Call:
    def __init__(
        self,
        dispatcher: Dispatcher,
        wire: Wire,
        number: int,
        method: Method,
        caller: Caller,
        on_end: Callable[["_Call"], None],
    ) -> None:
        self.number = number
        self.caller = caller
        self.is_two_way = method.descriptor.client_streaming
        self._dispatcher = dispatcher
        self._wire = wire
        self._method = method
        self._on_end = on_end
        self._prefix = ServerFrame(call=number).SerializeToString()
        self._task: asyncio.Task[None] | None = None
        self._unread: list[bytes] = []
        """The requests that have come before it was admitted."""
        self._unread_bytes = 0
        self._requests: Requests[Message] | None = None

    def start(self, request: bytes) -> None:
        self._unread.append(request)
        self._task = asyncio.create_task(self._run())

    def put(self, request: bytes) -> None:
        if len(request) > LARGEST_WEB_REQUEST:
            self.fail(too_large(len(request)))
        elif self._requests:
            self._requests.put(request)
        else:
            self.caller.charge(MESSAGE_IN)
            self._unread.append(request)
            self._unread_bytes += len(request) + 100
            if self._unread_bytes > _MOST_EARLY_BYTES:
                self.fail(past_limit("held_request_bytes", _MOST_EARLY_BYTES, 1))

    def fail(self, error: Exception) -> None:
        self._finish(_ending(self.number, self._method.failed(error)))

    def stop(self) -> None:
        """Nothing more is sent for it."""
        task, self._task = self._task, None
        if task and task is not asyncio.current_task():
            task.cancel()

    async def _run(self) -> None:
        method, caller = self._method, self.caller
        try:
            await self._dispatcher.admit(method, caller, self._discard)
            first = method.read(self._unread.pop(0))
            if method.descriptor.server_streaming:
                await metered(self._stream(first), caller.budget)
                last = b""
            else:
                last = nested(_RESPONSE, wire_form(await self._dispatcher.answer(method, first, caller)))
                caller.charge(len(last) * BYTE)
        except Exception as error:
            self.fail(error)
        else:
            self._finish(nested(_FRAMES, self._prefix + last + _WENT_WELL))

    async def _discard(self) -> None:
        self._unread.clear()

    async def _stream(self, first: Message) -> None:
        async with self._dispatcher.stream(self._method, first, self.caller) as stream:
            if not self.is_two_way:
                return await self._write_each(first, stream)
            self._requests = Requests(first, self._method.read, stream)
            try:
                while self._unread:
                    self._requests.put(self._unread.pop(0))
                await self._write_each(self._requests, stream)
            finally:
                self._requests.close()

    async def _write_each(self, asked: Any, stream: Stream) -> None:
        wire = self._wire

        def write(response: bytes) -> None:
            if self._task:
                wire.send(nested(_FRAMES, self._prefix + nested(_RESPONSE, response)))

        def write_if_free(response: bytes) -> bool:
            if wire.is_full or not stream.pay_to_send(len(response)):
                return False
            write(response)
            return True

        async with aclosing(each_response(self._method.body(asked, self.caller), write_if_free)) as responses:
            async for response in responses:
                stream.sending(len(raw := wire_form(response)))
                write(raw)
                if wire.is_full:
                    await wire.room()
                if stream.sent():
                    await stream.pace()

    def _finish(self, frames: bytes) -> None:
        if self._task:
            self._wire.send(frames)
            self._on_end(self)


def _ending(number: int, error: TapeteError) -> bytes:
    return ServerFrames(frames=[ServerFrame(call=number, end=error.call_end())]).SerializeToString()
