"""A WebSocket in the place of a gRPC channel, so that the generated stubs work on either."""

import asyncio
import itertools
import random
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Generator, Sequence
from functools import partial
from typing import Any

import grpc
from grpc import StatusCode
from grpc_status import rpc_status

from tapete_rpc.errors import TapeteError, of_transport
from tapete_rpc.renewable_channel import LEAST_LIFE_SECONDS
from tapete_rpc.socket_client import Listener, SocketClient

_MOST_UNREAD_BYTES = 32 * 1024 * 1024
_LONGEST_OPEN_SECONDS = 5
"""With other addresses to try, the wait starts at 1 s and doubles up to this. A vanished host does not refuse."""


class SocketChannel:
    """It connects when a call needs it to, each time to the next of `urls`. `options` are as in `SocketClient.run`."""

    def __init__(self, urls: Sequence[str], **options: Any) -> None:
        self._urls = itertools.cycle(random.sample(urls, len(urls)))
        self._options = options
        self._has_several, self._failures = len(urls) > 1, 0
        self._client: SocketClient | None = None
        self._running: asyncio.Task[TapeteError] | None = None
        self._opened_at = 0.0
        self._is_closed = False

    def unary_unary(
        self,
        method: str,
        request_serializer: Callable[[Any], bytes] = bytes,
        response_deserializer: Callable[[bytes], Any] = bytes,
        **_: object,
    ) -> Callable[..., "SocketCall"]:
        return partial(SocketCall, self, method, request_serializer, response_deserializer)

    unary_stream = stream_stream = unary_unary

    def client(self) -> SocketClient:
        if self._is_closed:
            raise grpc.aio.UsageError("The channel is closed.")
        if self._client is None or self._client.is_closed:
            self._failures = self._failures + 1 if self._client and not self._client.has_connected else 0
            seconds = min(2**self._failures, _LONGEST_OPEN_SECONDS)
            options = {"open_timeout": seconds, **self._options} if self._has_several else self._options
            self._client, self._opened_at = SocketClient(), time.monotonic()
            self._running = asyncio.create_task(self._client.run(next(self._urls), **options))
        return self._client

    def leave(self) -> None:
        """Its calls end as when a socket is lost, and the next goes to the next address."""
        if self._client and self._running and time.monotonic() > self._opened_at + LEAST_LIFE_SECONDS:
            self._client.abort()
            self._running.cancel()
            self._client = None

    async def close(self) -> None:
        self._is_closed = True
        if self._running:
            await asyncio.sleep(0)  # so that it has begun, and has sent what was last given to it
            self._running.cancel()
            await asyncio.wait([self._running])


class SocketCall:
    """As a call of `grpc.aio`: await a unary one, and `read` or iterate over a stream.

    A two-way stream is opened by its first `write`.
    """

    def __init__(
        self,
        channel: SocketChannel,
        method: str,
        serialise: Callable[[Any], bytes],
        deserialise: Callable[[bytes], Any],
        request: Any = None,
        *,
        metadata: Sequence[tuple[str, str]] | None = None,
        timeout: float | None = None,
    ) -> None:
        self._channel = channel
        self._method = method
        self._serialise = serialise
        self._deserialise = deserialise
        self._token = dict(metadata or ()).get("authorization", "").removeprefix("Bearer ")
        self._opened: tuple[SocketClient, int] | None = None
        self._unread: deque[bytes] = deque()
        self._unread_bytes = 0
        self._changed = asyncio.Event()
        self._is_done = False
        self._error: TapeteError | None = None
        self._timer = (
            None if timeout is None else asyncio.get_running_loop().call_later(timeout, self._time_out)
        )
        if request is not None:
            self._send(request)

    def __await__(self) -> Generator[Any, None, Any]:
        return self.read().__await__()

    async def __aiter__(self) -> AsyncIterator[Any]:
        while (response := await self.read()) is not grpc.aio.EOF:
            yield response

    async def read(self) -> Any:
        """The next response, or `grpc.aio.EOF`. Raises `grpc.aio.AioRpcError`."""
        while not self._unread:
            if self._error:
                status = rpc_status.to_status(self._error.status())
                trailers = grpc.aio.Metadata(*status.trailing_metadata)
                raise grpc.aio.AioRpcError(status.code, grpc.aio.Metadata(), trailers, status.details)
            if self._is_done:
                return grpc.aio.EOF
            self._changed.clear()
            try:
                await self._changed.wait()
            except asyncio.CancelledError:
                self.cancel()
                raise
        self._unread_bytes -= len(self._unread[0])
        return self._deserialise(self._unread.popleft())

    async def write(self, request: Any) -> None:
        if self._is_done:
            raise asyncio.InvalidStateError("The call has ended.")
        self._send(request)

    def done(self) -> bool:
        return self._is_done

    def cancel(self) -> None:
        self._give_up(of_transport(StatusCode.CANCELLED, "The call was cancelled."))

    def _send(self, request: Any) -> None:
        if self._opened:
            client, number = self._opened
            client.send(number, self._serialise(request))
        else:
            client, listener = self._channel.client(), Listener(self._on_response, self._on_end)
            self._opened = client, client.open(self._method, self._token, self._serialise(request), listener)

    def _on_response(self, response: bytes) -> None:
        self._unread.append(response)
        self._unread_bytes += len(response)
        self._changed.set()
        if self._unread_bytes > _MOST_UNREAD_BYTES:  # to stop reading would hold up the socket's other calls
            sentence = "You have stopped reading this stream. Open it again."
            self._give_up(TapeteError(StatusCode.RESOURCE_EXHAUSTED, "TOO_SLOW", sentence, retry_after=0.1))

    def _on_end(self, error: TapeteError | None) -> None:
        self._is_done, self._error = True, error
        self._changed.set()
        if self._timer:
            self._timer.cancel()

    def _time_out(self) -> None:
        self._give_up(of_transport(StatusCode.DEADLINE_EXCEEDED, "The server did not answer in time."))

    def _give_up(self, error: TapeteError) -> None:
        if not self._is_done:
            self._on_end(error)
            if self._opened:
                client, number = self._opened
                client.cancel(number)
