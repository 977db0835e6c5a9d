"""Collecting garbage without stalling every table.

Python's own schedule walks what thousands of open streams hold, for a tenth of a second or more at a time. Nearly all
of a server's cycles die young, so it is enough to look at new objects often, and at old ones when memory has doubled.
"""

import asyncio
import gc
import sys

_YOUNG_SECONDS = 0.1
_ROUNDS_A_WEIGHING = 20


async def collect_garbage() -> None:
    """In place of Python's schedule, until it is cancelled."""
    gc.collect()
    gc.freeze()  # what start-up made is never looked at again
    gc.disable()
    try:
        while True:
            await _until_doubled()
            gc.collect()
    finally:
        gc.enable()


async def _until_doubled() -> None:
    most = 2 * sys.getallocatedblocks()
    while sys.getallocatedblocks() < most:
        for _ in range(_ROUNDS_A_WEIGHING):
            await asyncio.sleep(_YOUNG_SECONDS)
            gc.collect(0)
