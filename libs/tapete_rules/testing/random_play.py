"""Seeded random matches."""

import pickle
import random
from collections.abc import Iterator, Mapping

from tapete_rules.catalogue import find_game, new_match
from tapete_rules.core.match import Match
from tapete_rules.core.steps import Step

MOST_STEPS = 100_000

Options = Mapping[str, int] | None


def seeded(game: str, seats: int, seed: int | str, options: Options = None) -> Match:
    """A match under the newest rules."""
    name = f"{game} {seats} {seed}"
    return new_match(game, seats=seats, seed=name.encode(), options=options, version=find_game(game).version)


def random_steps(match: Match, rng: random.Random) -> Iterator[list[Step]]:
    """Play to the end, giving each list of steps as it is taken. Now and then a deadline passes."""
    for _ in range(MOST_STEPS):
        if match.outcome():
            return
        waiting = match.waiting_for()
        seat = rng.choice(waiting) if waiting and rng.random() < 0.8 else rng.randrange(match.seats)
        if rng.random() < (0.02 if waiting else 0.1):
            yield match.expire()
        elif legal := match.legal_moves(seat):
            yield match.play(seat, rng.choice(legal))
    raise AssertionError(f"The match has not ended after {MOST_STEPS} steps.")


def random_match(game: str, seats: int, seed: int | str, options: Options = None) -> tuple[Match, list[Step]]:
    """A finished match, and its steps."""
    match = seeded(game, seats, seed, options)
    return match, [step for steps in random_steps(match, random.Random(seed)) for step in steps]


def copy_of(match: Match) -> Match:
    """By pickling, so a match can hold no lambda."""
    copy: Match = pickle.loads(pickle.dumps(match))
    return copy


def positions(
    game: str, seats: int, seed: int | str, options: Options = None, *, count: int
) -> Iterator[Match]:
    """Copies of a random match at its start, at its end, and at up to `count` points between."""
    _, steps = random_match(game, seats, seed, options)
    chosen = {0, *random.Random(seed).sample(range(len(steps)), min(count, len(steps)))}
    match = seeded(game, seats, seed, options)
    for number, step in enumerate(steps):
        if number in chosen:
            yield copy_of(match)
        match.apply(step)
    yield match
