"""One connection's queue of serialised `PlayResponse`s."""

import asyncio
from collections import deque

from grpc import StatusCode

from tapete_rpc.errors import TapeteError
from tapete_table import metrics

LONGEST_QUEUE = 512
HEARTBEAT = b""


class Subscriber:
    def __init__(self, seat: int | None, forwarder: str = "", client_id: str = "", attempt: int = 0) -> None:
        self.seat = seat
        self.forwarder = forwarder
        self.client_id = client_id
        self.attempt = attempt
        self.is_idle = False
        self.is_closed = False
        self._queue: deque[bytes] = deque()
        self.error: Exception | None = None
        self._waiter: asyncio.Future[None] | None = None

    def was_given_up_for(self, other: "Subscriber") -> bool:
        return bool(self.client_id) and self.client_id == other.client_id and self.attempt < other.attempt

    def push(self, message: bytes) -> None:
        if self.is_closed:
            return
        if len(self._queue) >= LONGEST_QUEUE:
            metrics.CUT_OFF.inc()
            self._queue.clear()
            sentence = f"You fell more than {LONGEST_QUEUE} messages behind. Resume from your last seq."
            self.close(TapeteError(StatusCode.RESOURCE_EXHAUSTED, "TOO_SLOW", sentence, retry_after=0.1))
            return
        self.is_idle = False
        self._queue.append(message)
        self._wake()

    def close(self, error: Exception | None = None) -> None:
        """What is queued is still given out first."""
        if not self.is_closed:
            self.is_closed, self.error = True, error
            self._wake()

    def __aiter__(self) -> "Subscriber":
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
