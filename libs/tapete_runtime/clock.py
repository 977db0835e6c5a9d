"""The server's time: the machine's wall clock, but that it never runs back and never stops.

When the wall clock is set back, this one runs on, a little slow, until the two meet. When it is set forward, this one
leaps with it, since processes that start later will go by the new time too.
"""

import time
from collections import deque
from datetime import UTC, datetime
from typing import Any, NamedTuple

MOST_BEHIND_MS = 24 * 3_600_000
"""A store that is dated further ahead of the wall clock than this was written under a clock that was wrong."""

_NS_A_MS = 1_000_000
_STEP_NS = 1000 * _NS_A_MS
_SLOWED_BY = 50
"""While it is ahead of the wall clock, it loses one part in so many."""


class Leap(NamedTuple):
    """A stretch of time that the clock has skipped, in milliseconds since 1970."""

    start: int
    end: int


def _log() -> Any:
    import structlog  # every command imports this module, and most would wait for the library and never log

    return structlog.get_logger()


class SteadyClock:
    def __init__(self) -> None:
        self.leaps: deque[Leap] = deque(maxlen=16)
        # The time given, the wall clock, and the monotonic one before and after it. One value, so threads may share it.
        self._last: tuple[int, int, int, int] | None = None

    def now_ms(self) -> int:
        # The process can be paused between any two readings, so the time that has passed is known only as a range.
        before, wall, after = time.monotonic_ns(), time.time_ns(), time.monotonic_ns()
        then, last_wall, last_before, last_after = self._last or (wall, wall, before, after)
        least, most = max(before - last_after, 0), after - last_before
        now = max(wall, then + least - least // _SLOWED_BY)
        self._last = now, wall, before, after
        if not least - _STEP_NS < wall - last_wall < most + _STEP_NS:
            if now - then >= most + _STEP_NS:
                self.leaps.append(Leap((then + least) // _NS_A_MS, now // _NS_A_MS))
            _log().warning(
                "the machine's clock was stepped",
                by_seconds=round((wall - last_wall - least) / 1e9),
                server_ahead_seconds=round((now - wall) / 1e9),
            )
        return now // _NS_A_MS

    def go_on_from(self, stored_ms: int, store: str) -> None:
        ahead = stored_ms - self.now_ms()
        if ahead > MOST_BEHIND_MS:
            _log().error(
                "the store is dated over a day ahead of the clock", store=store, dated=moment(stored_ms)
            )
        elif ahead > 0 and self._last:
            self._last = stored_ms * _NS_A_MS, *self._last[1:]
            if ahead * _NS_A_MS > _STEP_NS:
                _log().warning(
                    "the machine's clock is behind the store", store=store, by_seconds=ahead // 1000
                )


_clock = SteadyClock()


def now_ms() -> int:
    return _clock.now_ms()


def go_on_from(stored_ms: int, store: str) -> None:
    """Make the time no earlier than one that was stored before this process began, if that is within a day."""
    _clock.go_on_from(stored_ms, store)


def last_leap() -> Leap | None:
    _clock.now_ms()
    return _clock.leaps[-1] if _clock.leaps else None


def postponed(due_ms: int) -> int:
    """When a wait really ends. If the clock has leapt over `due_ms`, that is later by the length of the leap."""
    for start, end in _clock.leaps:
        if start < due_ms <= end:
            due_ms += end - start
    return due_ms


def moment(milliseconds: int) -> str:
    """A time as operators read it: `2025-06-15 15:06:40Z`."""
    return datetime.fromtimestamp(milliseconds / 1000, UTC).strftime("%Y-%m-%d %H:%M:%SZ")
