"""Timing tables from a fault until they confirm a move again."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Collection

from chaos.waiting import rest
from tapete_client import Table
from tapete_runtime.clock import now_ms

_LONGEST = 30


class ResumeTimer:
    def __init__(self) -> None:
        self.hurry: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)
        """By table. Set while it is timed, so that its players' thinking is no part of the figure."""
        self.never_resumed: list[str] = []
        self._waiting: set[str] = set()
        self._over: set[str] = set()
        self._times: list[float] = []
        self._began, self._began_ms = 0.0, 0
        self._done = asyncio.Event()

    async def time(self, tables: Collection[str], *, on_new_stream: bool = True) -> list[float]:
        """An owner that is stopping still confirms what it has taken. With `on_new_stream`, that does not count."""
        self._waiting, self._times = set(tables) - self._over, []
        self._began, self._began_ms = time.monotonic(), now_ms() if on_new_stream else 0
        self._done.clear()
        await asyncio.sleep(0.05)  # or their hurried moves would be the old owner's
        for table in self._waiting:
            self.hurry[table].set()
        if self._waiting:
            await rest(_LONGEST, self._done)
        never = [float(_LONGEST) for _ in self._waiting]
        self.never_resumed += self._waiting
        for table in list(self._waiting):
            self._stop_timing(table)
        return self._times + never

    def confirmed(self, table: Table, attached_ms: int) -> None:
        if table.id in self._waiting and attached_ms >= self._began_ms:
            self._times.append(time.monotonic() - self._began)
            self._stop_timing(table.id)

    def forget(self, table: str) -> None:
        """A match that has ended, or that everyone has left. That can come between its choice and its timing."""
        self._over.add(table)
        self._stop_timing(table)

    def _stop_timing(self, table: str) -> None:
        self.hurry[table].clear()
        self._waiting.discard(table)
        if not self._waiting:
            self._done.set()
