"""A stream whose responses are pushed as they happen, and need no task to wake for each."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, Self

from grpc import StatusCode

from tapete_rpc.errors import TapeteError

Shortcut = Callable[[bytes], bool]
"""Sends a response at once, if it can. Tells whether it did."""


class Feed:
    """Serialised responses. A method that yields one makes it the rest of its stream."""

    def __init__(self, longest_queue: int) -> None:
        self.is_closed = False
        self.error: Exception | None = None
        self.shortcut: Shortcut | None = None
        self._longest_queue = longest_queue
        self._queue: deque[bytes] = deque()
        self._waiter: asyncio.Future[None] | None = None

    def push(self, message: bytes) -> None:
        if self.is_closed or (self.shortcut and not self._queue and self.shortcut(message)):
            return
        if len(self._queue) >= self._longest_queue:
            self.cut_off()
        else:
            self._queue.append(message)
            self._wake()

    def cut_off(self) -> None:
        """Its reader has fallen too far behind."""
        self._queue.clear()
        sentence = f"You fell more than {self._longest_queue} messages behind. Resume from your last seq."
        self.close(TapeteError(StatusCode.RESOURCE_EXHAUSTED, "TOO_SLOW", sentence, retry_after=0.1))

    def close(self, error: Exception | None = None) -> None:
        """What is queued is still given out first."""
        if not self.is_closed:
            self.is_closed, self.error, self.shortcut = True, error, None
            self._wake()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> bytes:
        while not self._queue:
            if self.is_closed:
                raise self.error or StopAsyncIteration
            self._waiter = asyncio.get_running_loop().create_future()
            await self._waiter
        return self._queue.popleft()

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)


async def each_response(
    yielded: AsyncGenerator[Any, None], shortcut: Shortcut | None = None
) -> AsyncGenerator[Any, None]:
    """What a method yields, with a feed's responses in the place of the feed.

    With a `shortcut`, send each response before the next `await`, or a later one could overtake it.
    """
    async with aclosing(yielded):
        async for response in yielded:
            if isinstance(response, Feed):
                response.shortcut = shortcut
                async for pushed in response:
                    yield pushed
            else:
                yield response
