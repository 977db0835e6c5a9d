"""Waits and calls that give up without raising, since what did not happen is for the verdict to report."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from tapete_client import TapeteError


async def comes_true(check: Callable[[], Awaitable[bool]], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not await check():
        if time.monotonic() >= deadline:
            return False
        await asyncio.sleep(0.25)
    return True


async def rest(seconds: float, until: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await until.wait()


@contextmanager
def unless_refused(reason: str) -> Iterator[None]:
    """Suppresses a TapeteError of that reason, and no other."""
    try:
        yield
    except TapeteError as error:
        if error.reason != reason:
            raise
