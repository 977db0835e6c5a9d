"""Cutting long work into slices, between which the event loop serves everyone else."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tapete_runtime.rpc.access import Caller

Item = TypeVar("Item")

MOST_ITEMS = 100
_LONGEST_SECONDS = 0.002


def slices(items: Iterable[Item]) -> Iterator[list[Item]]:
    """The items, as many at a time as are quickly made. None is made until its slice is asked for."""
    made: list[Item] = []
    began = time.perf_counter()
    for item in items:
        made.append(item)
        if len(made) == MOST_ITEMS or time.perf_counter() - began > _LONGEST_SECONDS:
            yield made
            made, began = [], time.perf_counter()
    if made:
        yield made


async def give_way(caller: Caller) -> None:
    """Between two slices: for one turn of the event loop, and then for as long as the caller is in debt."""
    await asyncio.sleep(0)
    await caller.pace()
