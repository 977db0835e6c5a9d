"""Seeded random matches, for the every-game suite and for each game's property tests."""

import pickle
import random

from tapete_rules import GAMES, new_match

MOST_STEPS = 100_000


def seeded(game, seats, seed, options=None):
    """A match under the newest rules."""
    name = f"{game} {seats} {seed}"
    return new_match(game, seats=seats, seed=name.encode(), options=options, version=GAMES[game].version)


def random_steps(match, rng):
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


def random_match(game, seats, seed, options=None):
    """A finished match, and its steps."""
    match = seeded(game, seats, seed, options)
    return match, [step for steps in random_steps(match, random.Random(seed)) for step in steps]


def copy_of(match):
    return pickle.loads(pickle.dumps(match))


def positions(game, seats, seed, options=None, *, count):
    """Copies of a random match at its start, at its end, and at up to `count` points between."""
    _, steps = random_match(game, seats, seed, options)
    chosen = {0, *random.Random(seed).sample(range(len(steps)), min(count, len(steps)))}
    match = seeded(game, seats, seed, options)
    for number, step in enumerate(steps):
        if number in chosen:
            yield copy_of(match)
        match.apply(step)
    yield match
