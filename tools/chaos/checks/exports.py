"""Taking exports while play goes on."""

import asyncio
from contextlib import suppress
from pathlib import Path

from chaos.waiting import rest
from tapete_client import Client, TapeteError

_EXPORT_EVERY = 15
_LONGEST = 120


class Exports:
    def __init__(self, operator: Client, folder: Path) -> None:
        self.taken: list[Path] = []
        self.refusals: set[str] = set()
        self._operator = operator
        self._folder = folder

    async def take_until(self, stopping: asyncio.Event) -> None:
        while not stopping.is_set():
            await self.take()
            await rest(_EXPORT_EVERY, stopping)

    async def take(self) -> None:
        """A fault can break one off, and the same period is then asked for again."""
        period = len(self.taken) + 1
        folder = self._folder / f"period-{period}"
        last = "no answer"
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST):
                while True:
                    try:
                        await self._operator.export(folder, period)
                    except TapeteError as error:
                        last = f"{error.reason}: {error.sentence}"
                        if not error.is_passing:
                            self.refusals.add(f"An export was refused with {last}")
                        await asyncio.sleep(0.5)
                    else:
                        self.taken.append(folder)
                        return
        self.refusals.add(f"Period {period} could not be exported in {_LONGEST} s. The last try got {last}")
