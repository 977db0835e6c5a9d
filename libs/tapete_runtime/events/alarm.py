"""Waking a background job when there is work for it, in place of its asking the store again and again."""

import asyncio
from collections.abc import Callable

from tapete_runtime.batching import Pace
from tapete_runtime.clock import now_ms

POLL_S = 5
"""How long work can lie unnoticed if the replica that stored it has died."""
_TICK_S = 0.125
"""The server's clock can leap, so a wait looks at it this often."""
_NEVER = 2**62


class Alarm:
    """It goes off when it is rung, at the time that is set, or after `poll_s` seconds in any case.

    Its job must find its work in the store: an alarm says only when to look. `interval` sets its `Pace`.
    """

    def __init__(self, interval: float = 0, poll_s: Callable[[], float] = lambda: POLL_S) -> None:
        self._pace = Pace(interval)
        self._poll_s = poll_s
        self._rung = asyncio.Event()
        self._at = _NEVER
        self._tick: asyncio.Handle | None = None

    def ring(self) -> None:
        self._rung.set()

    def set(self, at_ms: int | None) -> None:
        """Only the earliest time is kept, so a job that it wakes sets the next."""
        if at_ms is not None:
            self._at = min(self._at, at_ms)

    async def wait(self) -> None:
        loop = asyncio.get_running_loop()
        began = loop.time()
        await self._pace.wait()
        self._look(loop, began)
        try:
            await self._rung.wait()
        finally:
            if self._tick:
                self._tick.cancel()
        self._rung.clear()
        if self._at <= now_ms():
            self._at = _NEVER

    def _look(self, loop: asyncio.AbstractEventLoop, began: float) -> None:
        if now_ms() >= self._at or loop.time() >= began + self._poll_s():
            self.ring()
        else:
            self._tick = loop.call_later(_TICK_S, self._look, loop, began)
