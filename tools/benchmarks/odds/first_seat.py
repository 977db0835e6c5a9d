"""What it is worth to start, with the same bot in every seat."""

import random
from collections.abc import Iterator
from functools import partial
from statistics import fmean

from benchmarks.games import credit, seat_counts
from benchmarks.odds.estimates import estimate
from benchmarks.odds.run import Row, Run
from tapete_bots import new_bot, play_out
from tapete_rules import GAMES, Game, new_match
from tapete_rules.core.seating import pair_of, seats_of

FEWEST_MATCHES = 2
WITH_OPPONENTS = [game.id for game in GAMES.values() if game.seats[-1] > 1]


def _play(game: Game, seats: int, seed: str) -> tuple[float, float, int]:
    """The first seat's share of the win, the average seat's, and the number of moves."""
    match = new_match(game.id, seats=seats, seed=seed.encode())
    first = next(iter(match.waiting_for()), 0)
    bots = [new_bot(game.id, seat, seed=f"{seed} {seat}") for seat in range(seats)]
    moves = len(play_out(match, bots, random.Random(seed)))
    outcome = match.outcome()
    assert outcome
    sides = [seats_of(pair_of(seat)) if game.in_pairs else (seat,) for seat in range(seats)]
    shares = [float(credit(side, outcome.winners)) for side in sides]
    return shares[first], fmean(shares), moves


def _row(most_moves: int, seed: str, game_id: str) -> Row:
    """Counting moves, not seconds, gives a short game more matches and every machine the same figures."""
    game = GAMES[game_id]
    seats, moves = seat_counts(game)[-1], 0
    shares: list[float] = []
    gains: list[float] = []
    while moves < most_moves or len(shares) < FEWEST_MATCHES:
        share, fair, length = _play(game, seats, f"{seed} {game_id} {len(shares)}")
        shares.append(share)
        gains.append(100 * (share - fair))
        moves += length
    gain = estimate(gains)
    return (
        f"`{game_id}`",
        "two pairs" if game.in_pairs else str(seats),
        f"{len(shares):,}",
        f"{fmean(shares):.1%}",
        f"{gain.mean:+.1f} ± {gain.margin:.1f}",
    )


def rows(run: Run) -> Iterator[Row]:
    yield "Game", "Seats", "Matches", "First seat wins", "Advantage, in points"
    yield from run.map(partial(_row, run.size, run.seed), [run.game] if run.game else WITH_OPPONENTS)
