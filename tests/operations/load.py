"""Players who go on playing staked matches while something is done to the system."""

import asyncio
import json
from collections import defaultdict

from testkit.harness import eventually


class Crowd:
    def __init__(self, players, pause=0.01):
        self.players = players
        self.tables = []
        """Each seat's own record of each match that it sat at."""
        self._pause = pause
        self._is_leaving = False

    async def __aenter__(self):
        fours = [self.players[start : start + 4] for start in range(0, len(self.players), 4)]
        self._playing = asyncio.gather(*map(self._play_on, fours))
        return self

    async def __aexit__(self, failure, *_):
        """The matches in play are played out."""
        self._is_leaving, self._pause = True, 0
        if failure:
            self._playing.cancel()
            await asyncio.gather(self._playing, return_exceptions=True)
        else:
            await self._playing

    @property
    def moves(self):
        return sum(len(table.confirmed) for table in self.tables)

    async def made_moves(self, count):
        wanted = self.moves + count
        await eventually(
            lambda: self.moves >= wanted or (self._playing.done() and self._playing.result()), 90
        )

    async def _play_on(self, four):
        while not self._is_leaving:
            await asyncio.gather(*map(self._play, four))

    async def _play(self, player):
        self.tables.append(table := await player.join("cinquillo", 100, seats=4))
        async for turn in table.turns():
            await asyncio.sleep(self._pause)
            await table.move(turn.legal_moves[-1])


def logs_in(export):
    """Each finished match's entries, by table and seq."""
    logs, table = defaultdict(dict), None
    for record in map(json.loads, (export / "tables.jsonl").read_text().splitlines()):
        table = record.get("table", table)
        if record["type"] == "entry":
            logs[table][record["seq"]] = record
    return logs
