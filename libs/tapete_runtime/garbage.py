"""Collecting garbage without stalling every table.

Python's own schedule walks what thousands of open streams hold, for a tenth of a second or more at a time. Nearly all
of a server's cycles die young, so it is enough to look at new objects often, and at old ones when they have doubled.
"""

import asyncio
import gc
import sys

_YOUNG_SECONDS = 0.1
_ROUNDS_A_WEIGHING = 20
_LEAST_GROWTH = 50_000
"""In blocks: about 5 MB."""


async def collect_garbage() -> None:
    """In place of Python's schedule, until it is cancelled."""
    gc.collect()
    gc.freeze()  # what start-up made is never looked at again
    gc.disable()
    frozen = sys.getallocatedblocks()
    try:
        while True:
            now = sys.getallocatedblocks()
            await _collect_the_young_until(now + max(now - frozen, _LEAST_GROWTH))
            gc.collect()
    finally:
        gc.enable()


async def _collect_the_young_until(blocks: int) -> None:
    while sys.getallocatedblocks() < blocks:
        for _ in range(_ROUNDS_A_WEIGHING):
            await asyncio.sleep(_YOUNG_SECONDS)
            gc.collect(0)
