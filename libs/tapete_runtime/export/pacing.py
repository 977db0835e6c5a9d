"""Sharing the event loop between exports and play."""

import asyncio
import time

SLICE_SECONDS = 0.002
_LONGEST_COUNTED = 0.01
"""A slice that took longer was mostly waiting, for the store or the reader."""


class Pacer:
    """Long work rests after each slice, so that all such work of a process takes about half of its time.

    To yield for one turn of the loop would not do: a move needs dozens of turns, and SQLite's thread needs the GIL.
    """

    _booked_until = 0.0

    def __init__(self) -> None:
        self._began = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._began >= SLICE_SECONDS

    async def rest(self) -> None:
        now = time.monotonic()
        worked = min(now - self._began, _LONGEST_COUNTED)
        Pacer._booked_until = max(Pacer._booked_until, now - worked) + 2 * worked
        await asyncio.sleep(Pacer._booked_until - now)
        self._began = time.monotonic()
