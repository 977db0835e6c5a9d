"""Closing connections that are opened and not used."""

import resource
import time
from collections.abc import Callable

from prometheus_client import Counter

UNUSED_SECONDS = 20.0
"""How long a connection or a call may wait for its client to send, or to read."""

_CLOSED = Counter("tapete_connections_closed", "Connections closed for not being used.", ["port", "why"])


def most_files() -> int:
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return files if 0 < files < 2**30 else 2**30


class UnusedConnections:
    """Connections that wait for their client, each known by the function that closes it.

    Past `most` the oldest gives way, so silent ones never keep a newcomer out. Any thread may call `discard`.
    """

    def __init__(self, port: str, seconds: float, most: int) -> None:
        self._port = port
        self._seconds = seconds
        self._most = most
        self._since: dict[Callable[[], None], float] = {}

    def add(self, close: Callable[[], None]) -> None:
        """One that is there already keeps its time, so sending a byte now and then gains nothing."""
        self._since.setdefault(close, time.monotonic())
        if len(self._since) > self._most:
            self.close_oldest()

    def discard(self, close: Callable[[], None]) -> None:
        self._since.pop(close, None)

    def close_oldest(self) -> bool:
        """Tells whether there was one."""
        if oldest := next(iter(self._since.copy()), None):
            self._close(oldest, "crowded")
        return oldest is not None

    def close_overdue(self) -> None:
        overdue = time.monotonic() - self._seconds
        for close, since in self._since.copy().items():
            if since <= overdue:
                self._close(close, "overdue")

    def _close(self, close: Callable[[], None], why: str) -> None:
        self.discard(close)
        _CLOSED.labels(self._port, why).inc()
        close()
