"""All the clients, and the terms on which they play."""

import asyncio
import itertools
import random
from collections.abc import Collection, Sequence
from typing import Any

from chaos.clients.player_state import EntrantChoice, GameChoice, Manner, PlayerState
from chaos.clients.resume_timer import ResumeTimer
from chaos.clients.series import all_series
from tapete_client import Addresses
from tapete_rpc.shards import shard_of
from tapete_rules import GAMES

STAKE = 100
GRANT = 1_000_000
REWARD = 7
OLD_SETTINGS: dict[str, Any] = {
    "money": {"starting_grant": GRANT, "stakes": [STAKE]},
    "limits": {"guests_per_hour": 100_000},
    # Half the usual time for a turn, so that an outage is likelier to cost one.
    "clocks": {"percent": 50, "ready": 10, "ticket": 5, "countdown": 1, "bot_delay": 0.1},
    "games": {
        "bingo60": {"clock_percent": 5, "options": {"jackpot_call": 58}},
        "domino-express": {"stakes": [0, STAKE]},
        "blackjack": {"options": {"rounds": 6, "max_bet": 20}},
    },
}
"""Those that release 0.1.0 knows too."""
SETTINGS: dict[str, Any] = {
    **OLD_SETTINGS,
    "money": {
        **OLD_SETTINGS["money"],
        "reward": REWARD,
        "rewards_per_day": GRANT,
        # Whoever is down on the starting grant counts as broke, so that top-ups come among stakes and entries.
        "broke_below": GRANT,
        "top_up": GRANT + STAKE,
        "top_up_hours": 0.01,
    },
    "limits": {**OLD_SETTINGS["limits"], "tournament_entries_per_hour": 100_000},
}
_GAME_CHOICES = (
    *[GameChoice("domino-express", 2)] * 6,
    *[GameChoice("bingo60", 0)] * 3,
    *[GameChoice("blackjack", 3)] * 3,
    *[GameChoice("brisca", 4)] * 8,
)
FEWEST = len(_GAME_CHOICES)
_AGAINST_BOTS = [GameChoice("domino-express", 2, against_bots=True)] * 2
EXTRA_PLAYERS = len(_AGAINST_BOTS) + sum(series.players for series in all_series())
"""Those who play bots or tournaments, in a crowd of any size."""
_CLIENTS_A_SECOND = 130


class Crowd:
    def __init__(self, transports: Sequence[Addresses], size: int, seed: int) -> None:
        """Its clients take the `transports` in turn, so that they meet at the tables of every game."""
        self.thinking = (size + EXTRA_PLAYERS) / _CLIENTS_A_SECOND
        """Seconds a move. A small crowd plays faster, so that it too keeps every step busy."""
        self.stopping = asyncio.Event()
        """Once it is set nobody joins or thinks, and the missing come back."""
        self.resume_timer = ResumeTimer()
        self.claims_top_ups = False
        self.problems: list[str] = []
        self.timed_moves: list[tuple[float, float]] = []
        """When each confirmed move was sent, and how many seconds it took."""
        self._rng = random.Random(f"crowd {seed}")
        self.series = all_series()
        manners = {0: Manner.STAYS_AWAY, 1: Manner.WITHDRAWS}
        choices: list[GameChoice | EntrantChoice] = [
            *itertools.islice(itertools.cycle(_GAME_CHOICES), size),
            *_AGAINST_BOTS,
            *(
                EntrantChoice(series, manners.get(place, Manner.PLAYS))
                for series in self.series
                for place in range(series.players)
            ),
        ]
        self.players = [
            PlayerState(choice, transports[number % len(transports)], random.Random(self._rng.random()))
            for number, choice in enumerate(choices)
        ]
        self.in_queues, self.others = self.players[:size], self.players[size:]

    def some(self) -> list[PlayerState]:
        return self._rng.sample(self.players, 1 + len(self.players) // 40)

    def tables_in(self, shards: Collection[int]) -> set[str]:
        """Those that wait for a move, from players who are all there."""
        present = {player.record.player for player in self.players if not player.is_missing}
        return {
            table.id
            for player in self.players
            if (table := player.table)
            and shard_of(table.id) in shards
            and not (table.ending or GAMES[table.info.game].room)
            and all(seat.player_id in present for seat in table.info.seats)
        }

    def seated_at(self, table: str) -> int:
        return sum(player.table.id == table for player in self.players if player.table)

    async def is_connected(self) -> bool:
        tables = [player.table for player in self.players if player.table]
        return len(tables) > len(self.in_queues) / 2 and all(table.is_connected for table in tables)
