"""How far the driver itself falls behind."""

import asyncio
import time

_TICK_SECONDS = 0.01


async def note_lateness(lateness: list[float]) -> None:
    """How late this process's own timers are. The moves' latencies may hold that much of the driver's making."""
    while True:
        due = time.perf_counter() + _TICK_SECONDS
        await asyncio.sleep(_TICK_SECONDS)
        lateness.append(max(0, time.perf_counter() - due))
