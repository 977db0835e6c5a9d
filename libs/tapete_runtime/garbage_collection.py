"""Collecting garbage without stalling every table.

Python's own schedule walks what thousands of open streams hold, for a tenth of a second or more at a time. Nearly all
of a server's cycles die young, so it is enough to look at new objects often, and at old ones when they have doubled.
"""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_YOUNG_SECONDS = 0.1
_ROUNDS_A_WEIGHING = 20
_LEAST_GROWTH = 50_000
"""In blocks: about 5 MB."""


@asynccontextmanager
async def collecting_garbage() -> AsyncIterator[None]:
    """In place of Python's schedule. Enter it before any match is loaded: what exists by then is never looked at."""
    gc.collect()
    gc.freeze()
    gc.disable()
    collecting = asyncio.create_task(_collect(frozen=sys.getallocatedblocks()))
    try:
        yield
    finally:
        collecting.cancel()
        gc.enable()


async def _collect(frozen: int) -> None:
    while True:
        now = sys.getallocatedblocks()
        await _collect_the_young_until(now + max(now - frozen, _LEAST_GROWTH))
        gc.collect()


async def _collect_the_young_until(blocks: int) -> None:
    while sys.getallocatedblocks() < blocks:
        for _ in range(_ROUNDS_A_WEIGHING):
            await asyncio.sleep(_YOUNG_SECONDS)
            gc.collect(0)
