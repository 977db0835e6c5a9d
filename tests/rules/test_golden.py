"""A recorded match of each version of each game. Stored logs replay only while these do.

`python -m tests.rules.test_golden` records the missing ones, and never rewrites one.
"""

import random
from pathlib import Path

import pytest

from tapete_bots import new_bot, play_out
from tapete_rules import GAMES, IllegalMove, StakeKind, Step, new_match

FOLDER = Path(__file__).parent / "golden"
VERSIONS = [(game.id, version, "") for game in GAMES.values() for version in game.rules]
VARIANTS = {"two": {"seats": 2}, "three": {"seats": 3}, "alone": {"options": {"pairs": False}}}
VERSIONS += [(game, 2, variant) for game in ("brisca", "ludo") for variant in ("two", "three")]
VERSIONS += [("ludo", 2, "alone")]
SEEDS = {("brisca", 2): b"golden 25", ("guinyot", 2): b"golden 0"}
"""Where the usual seed would not reach the rule that a version changed."""


def start(game, version, variant):
    terms = {"seats": GAMES[game].usual_seats, **VARIANTS.get(variant, {})}
    return new_match(game, seed=SEEDS.get((game, version), b"golden"), version=version, **terms)


def path_of(game, version, variant=""):
    return FOLDER / f"{game}.v{version}{variant and '.'}{variant}.txt"


def line_of(step):
    who = "house" if step.seat is None else f"house for {step.seat}" if step.by_house else str(step.seat)
    return f"{who}: {step.move}"


def step_of(line):
    who, move = line.split(": ")
    return Step(None if who == "house" else int(who.split()[-1]), move, who.startswith("house"))


@pytest.mark.parametrize(("game", "version", "variant"), VERSIONS)
def test_the_recorded_match_replays_to_the_recorded_outcome(game, version, variant):
    *lines, outcome = path_of(game, version, variant).read_text().splitlines()
    match = start(game, version, variant)
    for step in map(step_of, lines):
        if step.by_house and step.seat is not None:
            assert step.move == (match.default_move(step.seat) or "timeout")
        match.apply(step)
    assert repr(match.outcome()) == outcome


@pytest.mark.parametrize(("game", "version"), SEEDS)
def test_the_version_before_refuses_the_recorded_match(game, version):
    *lines, _ = path_of(game, version).read_text().splitlines()
    match = new_match(game, seats=GAMES[game].usual_seats, seed=SEEDS[game, version], version=version - 1)
    with pytest.raises(IllegalMove):
        list(map(match.apply, map(step_of, lines)))


def record(game, version, variant):
    match = start(game, version, variant)
    # A third missed bet would empty a banked table before a card was dealt.
    deadlines = 2 if GAMES[game].stake is StakeKind.BANKED else 6 if match.seats > 1 else 0
    steps = [step for _ in range(deadlines) for step in match.expire()]
    options = VARIANTS.get(variant, {}).get("options")
    steps += play_out(
        match,
        [new_bot(game, seat, options=options, seed=seat) for seat in range(match.seats)],
        random.Random(0),
    )
    return "\n".join([*map(line_of, steps), repr(match.outcome()), ""])


if __name__ == "__main__":
    for game, version, variant in VERSIONS:
        if not (path := path_of(game, version, variant)).exists():
            path.write_text(record(game, version, variant))
