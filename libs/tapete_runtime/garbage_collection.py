"""Collecting garbage without stalling every table.

Python's own schedule walks what thousands of open streams hold, for a tenth of a second or more at a time. Nearly all
of a server's cycles die young, so it is enough to look at new objects often, and at old ones when they have doubled.
"""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Sized
from contextlib import asynccontextmanager

_YOUNG_SECONDS = 0.1
_ROUNDS_A_WEIGHING = 20
_LEAST_GROWTH = 50_000
"""In blocks: about 5 MB."""
_BLOCKS_FOR_A_STREAM = 400
"""With its connection and its part of a match."""


class Collector:
    def __init__(self) -> None:
        self.streams: Sized = ()
        """Those that are open. What new ones take is no garbage, and a rush of players is the worst time to stall."""
        self._frozen = sys.getallocatedblocks()

    async def run(self) -> None:
        while True:
            await self._collect_the_young_until_doubled()
            gc.collect()

    async def _collect_the_young_until_doubled(self) -> None:
        blocks, streams = sys.getallocatedblocks(), len(self.streams)
        doubled = blocks + max(blocks - self._frozen, _LEAST_GROWTH)
        while sys.getallocatedblocks() < doubled + max(len(self.streams) - streams, 0) * _BLOCKS_FOR_A_STREAM:
            for _ in range(_ROUNDS_A_WEIGHING):
                await asyncio.sleep(_YOUNG_SECONDS)
                gc.collect(0)


def forget_origin(error: BaseException) -> None:
    """For one that has been dealt with. Its frames, which hold a request, often hold the error too, in a cycle."""
    error.__traceback__ = error.__context__ = error.__cause__ = None


@asynccontextmanager
async def collecting_garbage() -> AsyncIterator[Collector]:
    """In place of Python's schedule. Enter it before any match is loaded: what exists by then is never looked at."""
    gc.collect()
    gc.freeze()
    gc.disable()
    collector = Collector()
    collecting = asyncio.create_task(collector.run())
    try:
        yield collector
    finally:
        collecting.cancel()
        gc.enable()
