"""The requests of a two-way stream, which are handed to its method as they come."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from tapete_runtime.limits.rate_limit import past_limit
from tapete_runtime.rpc.open_streams import Stream

Request = TypeVar("Request")

MOST_HELD_BYTES = 2 * 1024 * 1024
_BYTES_TO_HOLD_ONE = 100


class Requests(Generic[Request]):
    """They are held until the method asks for them, and while their sender is in debt."""

    def __init__(self, first: Request, read: Callable[[bytes], Request], stream: Stream) -> None:
        self.first = first
        self.is_closed = False
        self._read = read
        self._stream = stream
        self._taker: tuple[Callable[[Request], None], Callable[[Exception], None]] | None = None
        self._held: deque[bytes] = deque()
        self._held_bytes = 0
        self._timer: asyncio.TimerHandle | None = None
        self._emptied: asyncio.Future[None] | None = None

    def hand_to(self, take: Callable[[Request], None], fail: Callable[[Exception], None]) -> None:
        """Each request after the first goes to `take`. If that raises, or one cannot be read, `fail` is told."""
        self._taker = take, fail
        self._hand_over()

    def put(self, raw: bytes) -> None:
        self._held.append(raw)
        self._held_bytes += len(raw) + _BYTES_TO_HOLD_ONE
        if self._held_bytes > MOST_HELD_BYTES:
            self.close()
            self._stream.end(past_limit("held_request_bytes", MOST_HELD_BYTES, 1))
        elif self._timer is None:
            self._hand_over()

    async def taken(self) -> None:
        """Until none is held."""
        if self._held:
            self._emptied = asyncio.get_running_loop().create_future()
            await self._emptied

    def close(self) -> None:
        self.is_closed, self._taker, self._held_bytes = True, None, 0
        self._held.clear()
        if self._timer:
            self._timer.cancel()
        self._hand_over()  # for whoever waits until none is held

    def _hand_over(self) -> None:
        self._timer = None
        while self._held and self._taker:
            if wait := self._stream.wait():
                # For a second at most, since its share may rise meanwhile.
                self._timer = asyncio.get_running_loop().call_later(min(wait, 1), self._hand_over)
                return
            (take, fail), raw = self._taker, self._held.popleft()
            self._held_bytes -= len(raw) + _BYTES_TO_HOLD_ONE
            self._stream.received(len(raw))
            try:
                take(self._read(raw))
            except Exception as error:
                self.close()
                fail(error)
        if self._emptied and not (self._held or self._emptied.done()):
            self._emptied.set_result(None)
