"""A gRPC channel that can start afresh under the stubs that were made on it."""

import asyncio
import functools
import time
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

import grpc

LEAST_LIFE_SECONDS = 1
"""A connection that is younger is not left. Several callers may have met the same silence."""
_FAILING_SECONDS = 2


class RenewableChannel(grpc.aio.Channel):
    """It renews itself while it reaches nobody.

    After a failed look-up gRPC waits up to two minutes before the next, and no option shortens that.
    """

    def __init__(self, open_one: Callable[[], grpc.aio.Channel]) -> None:
        self._open_one = open_one
        self._channel, self._opened_at = open_one(), time.monotonic()
        self._methods: dict[object, Any] = {}
        self._calls: WeakSet[grpc.aio.Call] = WeakSet()
        self._former: dict[asyncio.Task[None], grpc.aio.Channel] = {}
        self._is_closed = False

    def leave(self) -> None:
        """New calls go over new connections, and so only to addresses that answer. Those under way go on."""
        if not self._is_closed and time.monotonic() > self._opened_at + LEAST_LIFE_SECONDS:
            closing = asyncio.create_task(_close_after(self._channel, list(self._calls)))
            self._former[closing] = self._channel
            closing.add_done_callback(self._former.pop)
            self._channel, self._opened_at, self._methods = self._open_one(), time.monotonic(), {}
            self._calls.clear()

    def unary_unary(self, *method: Any, **options: Any) -> Any:
        return self._method("unary_unary", method, options)

    def unary_stream(self, *method: Any, **options: Any) -> Any:
        return self._method("unary_stream", method, options)

    def stream_unary(self, *method: Any, **options: Any) -> Any:
        return self._method("stream_unary", method, options)

    def stream_stream(self, *method: Any, **options: Any) -> Any:
        return self._method("stream_stream", method, options)

    def get_state(self, try_to_connect: bool = False) -> grpc.ChannelConnectivity:
        return self._channel.get_state(try_to_connect)

    async def wait_for_state_change(self, last_observed_state: grpc.ChannelConnectivity) -> None:
        await self._channel.wait_for_state_change(last_observed_state)

    async def channel_ready(self) -> None:
        await self._channel.channel_ready()

    async def close(self, grace: float | None = None) -> None:
        self._is_closed = True
        for channel in [*self._former.values(), self._channel]:
            await channel.close(grace)
        await asyncio.gather(*self._former)

    async def __aenter__(self) -> "RenewableChannel":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _method(self, kind: str, method: tuple[Any, ...], options: dict[str, Any]) -> Callable[..., Any]:
        return functools.partial(self._call, (kind, method, tuple(options.items())))

    def _call(self, key: Any, /, *request: Any, **options: Any) -> Any:
        is_old = not self._is_closed and time.monotonic() > self._opened_at + _FAILING_SECONDS
        if is_old and self._channel.get_state() is grpc.ChannelConnectivity.TRANSIENT_FAILURE:
            self.leave()
        if key not in self._methods:
            kind, method, its_options = key
            self._methods[key] = getattr(self._channel, kind)(*method, **dict(its_options))
        self._calls.add(call := self._methods[key](*request, **options))
        return call


async def _close_after(channel: grpc.aio.Channel, calls: list[grpc.aio.Call]) -> None:
    """Not by `close` with a grace, which nothing can cut short."""
    for call in calls:
        await call.code()
    await channel.close()
