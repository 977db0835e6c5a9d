"""How many seconds of the server's work one client may cause."""

import asyncio
import time
from typing import Self

OVERDRAFT = 0.5
"""Seconds of debt that do not yet slow a move, coming back to a match, or a stream that is open."""
_KEPT_SECONDS = 30


class Budget:
    """Earns `share` seconds of work each second, and saves up at most `burst`. A charge may take it into debt."""

    def __init__(self, share: float, burst: float, network: str = "") -> None:
        self.share = share
        self.network = network
        """Names the address that a guest signed in from."""
        self.spent = 0.0
        self.actions = 0
        """This and `spent` count up until whoever reads them sets them back."""
        self.streams = 0
        self.waiting_calls = 0
        self.paused_sockets = 0
        self._burst = burst
        self._balance = burst
        self._counted_at = self._wanted_at = time.monotonic()

    def charge(self, seconds: float) -> None:
        now = time.monotonic()
        earned = self._balance + (now - self._counted_at) * self.share
        self._balance = (earned if earned < self._burst else self._burst) - seconds
        self._counted_at = now
        self.spent += seconds

    def wait(self, overdraft: float = 0) -> float:
        """Seconds until it owes no more than the overdraft."""
        if self._balance >= -overdraft:
            return 0
        self.charge(0)
        return max(-(self._balance + overdraft) / self.share, 0)

    async def pace(self, overdraft: float = 0) -> None:
        while wait := self.wait(overdraft):  # noqa: ASYNC110 (only time pays a debt)
            await asyncio.sleep(min(wait, 1))  # its share may rise meanwhile

    def cut_savings(self, most: float) -> None:
        self.charge(0)
        self._balance = min(self._balance, most)

    def keep(self) -> Self:
        """For a call that has just come, and may have to wait for its request."""
        self._wanted_at = time.monotonic()
        return self

    def is_idle(self) -> bool:
        """Whether a new budget could take its place."""
        self.charge(0)
        is_wanted = self.streams or self.waiting_calls or self._counted_at < self._wanted_at + _KEPT_SECONDS
        return self._balance >= self._burst and not is_wanted
