"""Cutting long work into slices, between which the event loop serves everyone else.

A player's work is paid for, and waits with `Caller.give_way`. Work that has no budget rests with a `Pacer`.
"""

import asyncio
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

MOST_ITEMS = 100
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


def slices(items: Iterable[Item]) -> Iterator[list[Item]]:
    """The items, as many at a time as are quickly made. None is made until its slice is asked for."""
    made: list[Item] = []
    pacer = Pacer()
    for item in items:
        made.append(item)
        if len(made) == MOST_ITEMS or pacer.is_due:
            yield made
            made, pacer = [], Pacer()
    if made:
        yield made
