"""Noticing that a seat's connection is dead, when nothing has closed it."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from grpc import StatusCode

from tapete_rpc.errors import TapeteError, unavailable

QUIET_SECONDS = 1.5
"""A stream that has been silent for this long is pinged."""
FIRST_QUIET_SECONDS = 8
"""The same, before a seat's first answer. A busy gRPC server queues new streams, and to leave loses the place."""
ANSWER_SECONDS, LONGEST_ANSWER_SECONDS = 1.4, 10
CALM_SECONDS = 10
_SECOND_LOOK_SECONDS = 0.05, 0.25


class Pings:
    """For all the streams of one seat. Each connection that it leaves doubles the time that the next has to answer,
    until it has left none for a while. So the clients of a server that is only busy do not keep reconnecting.
    """

    def __init__(self) -> None:
        self.heard_at = self._left_at = self._made_at = time.monotonic()
        self._answer_seconds: float = ANSWER_SECONDS

    @asynccontextmanager
    async def watching(self, ping: Callable[[], object]) -> AsyncIterator[None]:
        """Around one stream, whose reader sets `heard_at`. Raises TapeteError if it goes silent."""
        try:
            async with asyncio.timeout(None) as limit:
                watcher = asyncio.create_task(self._until_silent(ping, limit))
                try:
                    yield
                finally:
                    watcher.cancel()
        except TimeoutError:
            raise unavailable("SILENCE", "The server has gone silent.", 0) from None

    def should_leave(self, error: TapeteError) -> bool:
        """After a stream's end. A replica that has only turned the seat away for as long may be cut off itself."""
        now = time.monotonic()
        is_overdue = now > max(self.heard_at, self._left_at) + QUIET_SECONDS + self._answer_seconds
        if error.reason != "SILENCE" and not (is_overdue and error.code is StatusCode.UNAVAILABLE):
            return False
        self._left_at, self._answer_seconds = now, min(2 * self._answer_seconds, LONGEST_ANSWER_SECONDS)
        return True

    async def _until_silent(self, ping: Callable[[], object], limit: asyncio.Timeout) -> None:
        began = time.monotonic()
        while True:
            if self.heard_at > self._left_at + CALM_SECONDS:
                self._answer_seconds = ANSWER_SECONDS
            is_first = self.heard_at == self._left_at == self._made_at
            ping_at = max(began, self.heard_at) + (FIRST_QUIET_SECONDS if is_first else QUIET_SECONDS)
            if (quiet := ping_at - time.monotonic()) > 0:
                await asyncio.sleep(min(quiet, QUIET_SECONDS))
            elif not await self._is_answered(ping):
                limit.reschedule(0)
                return

    async def _is_answered(self, ping: Callable[[], object]) -> bool:
        heard_at = self.heard_at
        ping()
        await asyncio.sleep(self._answer_seconds)
        if self.heard_at == heard_at:  # if this process was held up, the answer is waiting to be read
            await asyncio.sleep(random.uniform(*_SECOND_LOOK_SECONDS))
        return self.heard_at != heard_at
