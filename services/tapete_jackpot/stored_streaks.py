"""Loading just the tallies and waiting results that a batch of results can touch, and saving them."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence

import sqlalchemy as sa

from tapete_jackpot.past_tallies import keep_earlier_tallies
from tapete_jackpot.schema import tallies, waiting
from tapete_log.jackpots.streaks import Streaks, Tally, Waiting
from tapete_runtime.db.statements import Connection, among, as_json

_TALLIES = sa.select(tallies).where(among(tallies.c.player, "players"))
_WAITING = sa.select(waiting.c.record).where(among(waiting.c.table_id, "tables"))
_FORGET = waiting.delete().where(among(waiting.c.table_id, "tables"))
_LONG_BACKLOG = 1000


class StoredStreaks:
    """The stored tallies and waiting results of one transaction. Use it inside a single `Database.write`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._tallies: dict[str, Tally] = {}
        self._as_stored: dict[str, str] = {}
        self._results: dict[str, Waiting] = {}
        self._places: dict[str, dict[int, str]] = {}
        """By player: the table of each match number that waits."""

    async def load(self, arriving: Sequence[Waiting]) -> Streaks:
        await self._load_players(arriving)
        if any(self._places.values()):
            await self._load_what_is_freed(arriving)
        if len(self._results) > _LONG_BACKLOG:
            await self._connection.allow_long_pauses()
        return Streaks(self._tallies.values(), self._results.values())

    async def save(self, streaks: Streaks) -> None:
        for result in streaks.waiting.values():
            for player, number in result.numbers.items():
                self._places[player][number] = result.table
        rows = [
            {
                "player": player,
                "record": tally.model_dump_json(),
                "waiting": as_json(
                    [place for place in self._places[player].items() if place[0] > tally.counted]
                ),
            }
            for player, tally in streaks.tallies.items()
        ]
        await keep_earlier_tallies(
            self._connection, {player: self._as_stored.get(player, "") for player in streaks.tallies}
        )
        await self._connection.upsert(tallies, rows)
        kept = [{"table_id": table, "record": each.stored()} for table, each in streaks.waiting.items()]
        await self._connection.upsert(waiting, kept)
        if counted := self._results.keys() - streaks.waiting.keys():
            await self._connection.run(_FORGET, tables=counted)

    async def _load_what_is_freed(self, arriving: Sequence[Waiting]) -> None:
        """Rehearse on copies, fetching a waiting result only when a count reaches it.

        How far counts get does not depend on the order of results, but the order of awards does. So the real
        run starts afresh, with all that it needs, as the audit's does.
        """
        rehearsal = Streaks(tally.model_copy(deep=True) for tally in self._tallies.values())
        numbers = (seat for result in arriving for seat in result.numbers.items())
        await self._rehearse(rehearsal, self._not_loaded(numbers))  # so that a number used twice is refused
        for result in arriving:
            rehearsal.arrive(result.model_copy(deep=True))
        while reached := self._not_loaded(self._next_numbers(rehearsal)):
            await self._rehearse(rehearsal, reached)

    def _next_numbers(self, rehearsal: Streaks) -> Iterator[tuple[str, int]]:
        """Of the players whose counts have moved."""
        for player, tally in rehearsal.tallies.items():
            if tally.counted > self._tallies[player].counted:
                yield player, tally.counted + 1

    def _not_loaded(self, numbers: Iterable[tuple[str, int]]) -> set[str]:
        tables = (self._places[player].get(number) for player, number in numbers)
        return {table for table in tables if table and table not in self._results}

    async def _rehearse(self, rehearsal: Streaks, tables: Collection[str]) -> None:
        rows = await self._connection.rows(_WAITING, tables=tables) if tables else []
        if len(rows) < len(tables):
            raise LookupError(f"A tally waits for a result that is not stored: one of {sorted(tables)}.")
        results = [Waiting.model_validate_json(record) for (record,) in rows]
        for player in await self._load_players(results):
            rehearsal.tallies[player] = self._tallies[player].model_copy(deep=True)
        for result in results:
            self._results[result.table] = result
            rehearsal.resume(result.model_copy(deep=True))

    async def _load_players(self, results: Iterable[Waiting]) -> set[str]:
        """Gives those who were not loaded before."""
        players = {player for result in results for player in result.numbers if player not in self._tallies}
        for row in await self._connection.rows(_TALLIES, players=players) if players else []:
            self._tallies[row.player] = Tally.model_validate_json(row.record)
            self._as_stored[row.player] = row.record
            self._places[row.player] = dict(json.loads(row.waiting))
        for player in players:
            if player not in self._tallies:
                self._tallies[player], self._places[player] = Tally(player=player), {}
        return players
