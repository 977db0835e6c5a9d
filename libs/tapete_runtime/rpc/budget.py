"""How many seconds of the server's work one client may cause."""

import asyncio
import time


class Budget:
    """Earns `share` seconds of work each second, and saves up at most `burst`. A charge may take it into debt."""

    def __init__(self, share: float, burst: float) -> None:
        self._share = share
        self._burst = burst
        self._balance = burst
        self._counted_at = time.monotonic()

    def charge(self, seconds: float) -> None:
        now = time.monotonic()
        self._balance = min(self._balance + (now - self._counted_at) * self._share, self._burst) - seconds
        self._counted_at = now

    def wait(self) -> float:
        """Seconds until it is out of debt."""
        self.charge(0)
        return max(-self._balance / self._share, 0)

    async def pace(self) -> None:
        while wait := self.wait():  # noqa: ASYNC110 (only time pays a debt)
            await asyncio.sleep(wait)
