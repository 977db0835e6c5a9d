"""The chance that one bingo card is full in time for the jackpot."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from benchmarks.odds.estimates import estimate
from benchmarks.odds.run import Row, Run
from tapete_rules import GAMES, JackpotKind, new_match

SEATS = 200
RAREST_SIMULATED = Fraction(1, 2_000)


def calculated(game: str, call: int) -> Fraction:
    """The game's own figure, which the launch checks use too."""
    odds = GAMES[game].call_odds
    assert odds
    return odds.chance(call)


def jackpot_cards(game: str, call: int, seed: str) -> int:
    """Nobody marks until the jackpot call, so that an early winner cannot cut the others' chances short."""
    match = new_match(game, seats=SEATS, seed=seed.encode(), options={"jackpot_call": call})
    for _ in range(call):
        match.expire()
    for seat in range(SEATS):
        match.play(seat, "auto on")
    match.expire()
    outcome = match.outcome()
    return len(outcome.jackpot_seats) if outcome else 0


def _one_in(chance: float | Fraction) -> str:
    return f"1 in {float(1 / chance):,.1f}" if chance > 0 else "never"


def _simulated(game: str, call: int, run: Run) -> Row:
    seeds = [f"{run.seed} {game} {room}" for room in range(run.size)]
    counts = list(run.map(partial(jackpot_cards, game, call), seeds))
    chance = estimate([count / SEATS for count in counts])
    interval = f"{_one_in(chance.high)} to {_one_in(chance.low)}"
    return f"{sum(counts):,} of {run.size * SEATS:,}", _one_in(chance.mean), interval


def rows(run: Run) -> Iterator[Row]:
    yield "Game", "Jackpot call", "Calculated", "Full cards", "Simulated", "95% interval"
    for game in GAMES.values():
        if game.jackpot is not JackpotKind.CALL:
            continue
        usual = call = game.complete(None)["jackpot_call"]
        while calculated(game.id, call) < RAREST_SIMULATED:
            call += 1
        if call != usual:
            yield f"`{game.id}`", str(usual), _one_in(calculated(game.id, usual)), "", "too rare", ""
        label = str(call) if call == usual else f"raised to {call}"
        yield f"`{game.id}`", label, _one_in(calculated(game.id, call)), *_simulated(game.id, call, run)
