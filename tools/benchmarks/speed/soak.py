"""A long run at a steady rate."""

import time
from collections.abc import AsyncIterator

from benchmarks.speed.drivers.python_driver import Load, window
from benchmarks.speed.environment import Environment, Row, rss_mib

PLAYERS = 200
MATCHES_A_SECOND = 5
_SAMPLES = 30


async def measure(env: Environment, minutes: float) -> AsyncIterator[Row]:
    url, load = env.new_database(), Load(PLAYERS / 4 / MATCHES_A_SECOND)
    async with env.tapete(url) as system, load.of(await system.guests(PLAYERS)):
        began = time.monotonic()
        for _ in range(_SAMPLES):
            row = await window(env, system, load, minutes * 60 / _SAMPLES)
            minute = round((time.monotonic() - began) / 60, 1)
            yield {"minute": minute, **env.stored(url), "rss_mib": rss_mib(system), **row}
