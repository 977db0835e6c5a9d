"""Whether ratings put players in order of strength, among bots that make a set share of their moves at random.

`python -m benchmarks.ratings` plays real matches with no server, and rates them as the lobby does. It prints the
table in `docs/ratings.md`, and one seed gives the same figures on any machine.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from statistics import correlation, fmean
from typing import Any, NamedTuple

from tapete.v1.events_pb2 import SeatResult
from tapete_bots import Bot, new_bot, play_out
from tapete_lobby.records.rating_model import SETTLED_AFTER, Rating, rate
from tapete_rules import GAMES, new_match

PLAYERS = 12
TABLES = (("brisca", 2), ("brisca", 4), ("chinchon-express", 4))
MILESTONES = (SETTLED_AFTER, 30, 100, 300)


class CarelessBot(Bot[Any]):
    """The house's bot, but for a share of its moves, which are random."""

    def __init__(self, game: str, seat: int, random_share: float, seed: str) -> None:
        self._careful = new_bot(game, seat, seed=seed)
        super().__init__(seat, self._careful.options, random.Random(f"careless {seed}"))
        self._random_share = random_share
        self.remembers = self._careful.remembers

    def see(self, view: Any) -> None:
        self._careful.see(view)

    def choose(self, view: Any, legal: Sequence[str]) -> str | None:
        is_careless = self.rng.random() < self._random_share
        return self.rng.choice(legal) if is_careless else self._careful.choose(view, legal)


class League(NamedTuple):
    """By player, from the weakest up."""

    points: list[int]
    wins: list[int]


def leagues(game: str, seats: int, seed: str, milestones: Sequence[int]) -> Iterator[League]:
    """As it stands when everyone has played so many matches. In each round, tables and partners are drawn by lot."""
    rng, in_pairs = random.Random(seed), GAMES[game].has_pairs(seats, {})
    ratings, wins = [Rating(f"{player}/{game}") for player in range(PLAYERS)], [0] * PLAYERS
    for played in range(1, max(milestones) + 1):
        drawn = rng.sample(range(PLAYERS), PLAYERS)
        for first in range(0, PLAYERS, seats):
            table = drawn[first : first + seats]
            winners = _winners(game, table, f"{seed} {played} {first}")
            results = [SeatResult(winner=seat in winners) for seat in range(seats)]
            rate([ratings[player] for player in table], results, in_pairs=in_pairs)
            for seat in winners:
                wins[table[seat]] += 1
        if played in milestones:
            yield League([rating.points for rating in ratings], list(wins))


def _winners(game: str, players: Sequence[int], seed: str) -> Sequence[int]:
    match = new_match(game, seats=len(players), seed=seed.encode())
    bots = [
        CarelessBot(game, seat, 1 - player / (PLAYERS - 1), f"{seed} {seat}")
        for seat, player in enumerate(players)
    ]
    play_out(match, bots, random.Random(seed))
    outcome = match.outcome()
    assert outcome
    return outcome.winners


def rank_correlation(values: Sequence[int]) -> float:
    """Spearman's, between the values and their places in the list. Equal values share the mean of their ranks."""
    ranks = [sum(other < value for other in values) + (values.count(value) - 1) / 2 for value in values]
    return correlation(ranks, range(len(values))) if len(set(values)) > 1 else 0


def _row(game: str, seats: int, seed: str, trials: int) -> list[str]:
    played = [list(leagues(game, seats, f"{seed} {game} {trial}", MILESTONES)) for trial in range(trials)]
    cells = [f"`{game}`", "two pairs" if GAMES[game].has_pairs(seats, {}) else str(seats)]
    for stage in zip(*played, strict=True):
        found = [rank_correlation(league.points) for league in stage]
        cells.append(f"{fmean(found):.2f} ({min(found):.2f})")
    last = [trial[-1] for trial in played]
    cells.append(f"{fmean(rank_correlation(league.wins) for league in last):.2f}")
    weakest, *_, strongest = means = [
        fmean(each) for each in zip(*(league.points for league in last), strict=True)
    ]
    return [*cells, f"{weakest:,.0f}, {fmean(means):,.0f}, {strongest:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ratings", description=__doc__)
    parser.add_argument("--seed", default="1", help="default: %(default)s")
    parser.add_argument("--trials", type=int, default=5, help="leagues of each game; default: %(default)s")
    asked = parser.parse_args()
    if asked.trials < 1:
        parser.error("--trials must be 1 or more.")
    heads = [
        "Game",
        "Seats",
        *(f"After {count}" for count in MILESTONES),
        "By wins",
        "Weakest, mean, strongest",
    ]
    print(f"| {' | '.join(heads)} |\n| --- |{' ---: |' * (len(heads) - 1)}")
    for game, seats in TABLES:
        print(f"| {' | '.join(_row(game, seats, asked.seed, asked.trials))} |", flush=True)


if __name__ == "__main__":
    main()
