"""Waits that give up without raising, since what did not happen is for the verdict to report."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress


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
