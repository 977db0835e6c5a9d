"""Telling a busy queue from a thin one, in which nobody is kept waiting for a nearer rating."""

from collections import defaultdict, deque

BUSY_TABLES, BUSY_WITHIN_MS = 4, 10_000


class BusyQueues:
    """By the public tables among people that this replica has decided."""

    def __init__(self) -> None:
        self._decided_at: defaultdict[str, deque[int]] = defaultdict(lambda: deque(maxlen=BUSY_TABLES))

    def count(self, queue: str, now: int) -> None:
        self._decided_at[queue].append(now)

    def is_busy(self, queue: str, now: int) -> bool:
        times = self._decided_at.get(queue, ())
        return len(times) == BUSY_TABLES and now - min(times) <= BUSY_WITHIN_MS
