"""Limits on how often something may be done."""

import math
import time

from grpc import StatusCode

from tapete_rpc.errors import TapeteError

_MOST_KEYS = 100_000


class RateLimit:
    """For each key, `burst` at once and then `per_second`."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._interval = 1 / per_second
        self._tolerance = (burst - 1) / per_second
        self._busy_until: dict[object, float] = {}

    def peek(self, key: object) -> float:
        """As `wait_for`, but it uses up nothing."""
        wait = self._busy_until.get(key, -math.inf) - time.monotonic() - self._tolerance
        return 0 if wait < 1e-6 else wait

    def wait_for(self, key: object) -> float:
        """0 if it may go ahead, which uses up one. Otherwise the seconds until it may."""
        now = time.monotonic()
        busy_until = max(self._busy_until.pop(key, now), now)
        wait = busy_until - now - self._tolerance
        allowed = wait < 1e-6
        if len(self._busy_until) >= _MOST_KEYS:
            self._busy_until = dict(list(self._busy_until.items())[_MOST_KEYS // 2 :])  # the most recent
        self._busy_until[key] = busy_until + self._interval * allowed
        return 0 if allowed else wait


def past_limit(setting: str, value: int, retry_after: float) -> TapeteError:
    return TapeteError(
        StatusCode.RESOURCE_EXHAUSTED,
        "RATE_LIMITED",
        f"That is past the limit {setting}, which is {value}. Try again later.",
        retry_after=retry_after,
        metadata={"limit": setting, "value": value},
    )
