"""The pests' own process, so that they take nothing from the honest clients' event loop."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from multiprocessing.connection import Connection
from typing import Literal

import uvloop

from chaos.pests.kinds import Pests, Targets

Order = Literal["prepare", "start", "stop"]

_NICENESS = 10
_LONGEST_ORDER = 180
_LONGEST_LIFE = 6 * 3600


class PestProcess:
    def __init__(self, pipe: Connection, pid: int) -> None:
        self._pipe = pipe
        self.pid = pid

    async def order(self, order: Order) -> dict[str, int]:
        """Returns once it is carried out, with `Pests.counts`. `prepare` only waits for the long logs."""
        self._pipe.send(order)
        if not await asyncio.to_thread(self._pipe.poll, _LONGEST_ORDER):
            raise TimeoutError(f"The pests did not {order} within {_LONGEST_ORDER} s.")
        counts: dict[str, int] = self._pipe.recv()
        return counts


@asynccontextmanager
async def pest_process(targets: Targets) -> AsyncIterator[PestProcess]:
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe()
    process = spawning.Process(target=_main, args=(targets, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        assert process.pid
        yield PestProcess(ours, process.pid)
    finally:
        process.kill()
        await asyncio.to_thread(process.join)
        ours.close()


def _main(targets: Targets, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # its parent ends it
    signal.alarm(_LONGEST_LIFE)
    os.nice(_NICENESS)
    with suppress(EOFError):  # its parent has died
        uvloop.run(_obey(targets, pipe))


async def _obey(targets: Targets, pipe: Connection) -> None:
    pests = Pests(targets)
    await pests.sign_in()
    preparing = asyncio.create_task(pests.prepare())
    misbehaving: list[asyncio.Task[None]] = []
    while True:
        order: Order = await asyncio.to_thread(pipe.recv)
        if order == "prepare":
            await preparing
        elif order == "start":
            misbehaving.append(asyncio.create_task(pests.misbehave()))
        while order == "stop" and misbehaving:
            misbehaving[-1].cancel()
            with suppress(asyncio.CancelledError):
                await misbehaving.pop()
        pipe.send(dict(pests.counts))
