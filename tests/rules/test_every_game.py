"""What every game must do, at each seat count, with its default options and with every flag turned on."""

import random
from abc import ABC
from pathlib import Path

import pytest

from tapete.games.v1 import games_pb2
from tapete_bots import new_bot, play_out
from tapete_rules import GAMES, new_match
from tapete_rules.core import wire
from tapete_rules.core.options import Flag, Number
from tapete_rules.testing import CHECKS, cases, check_ending, random_match, seeded
from tests.rules.secrets import secrets_of

CASES = [case for game in GAMES for case in cases(game, secrets=secrets_of(game))]

every_case = pytest.mark.parametrize("case", CASES, ids=str)
every_game = pytest.mark.parametrize("game", GAMES)


@every_case
@pytest.mark.parametrize("check", CHECKS)
def test_it_passes_the_checks_that_plug_ins_are_given(check, case):
    check(case)


@every_case
def test_its_bots_finish_it_without_being_late(case):
    game, seats, options, _ = case
    match = seeded(game, seats, 0, options)
    bots = [new_bot(game, seat, options=options, seed=seat) for seat in range(seats)]
    steps = play_out(match, bots, random.Random(0))
    check_ending(game, match)
    assert not [step for step in steps if step.by_house and step.seat is not None]


@every_game
@pytest.mark.parametrize("end", ["low", "high"])
def test_no_options_decide_it_before_a_move_is_made(game, end):
    numbers = [option for option in GAMES[game].options if isinstance(option, Number)]
    free = [option for option in numbers if not option.name.endswith("_share")]  # the shares must add up
    options, seats = {option.name: getattr(option, end) for option in free}, GAMES[game].seats[0]
    for seed in range(10):
        match = seeded(game, seats, seed, options)
        assert (match.outcome(), match.cashed_out()) == (None, {})


@every_game
def test_its_class_has_one_line_of_at_most_three_ancestors(game):
    for version in GAMES[game].rules:
        match = new_match(game, seats=GAMES[game].usual_seats, seed=b"", version=version)
        classes = [each for each in type(match).__mro__ if each not in (ABC, object)]
        assert all(len(each.__bases__) == 1 for each in classes)
        assert len(classes[1:]) <= 3, "put shared mechanics in a part that the game holds"


@every_game
def test_its_view_and_events_fit_the_protos(game):
    match, steps = random_match(game, GAMES[game].seats[0], 7)
    view = games_pb2.View.FromString(wire.view_bytes(match.view(0)))
    assert getattr(view, view.WhichOneof("game")) == match.view(0)
    messages = [message for step in steps for event in step.events for message in event[::2] if message]
    assert messages
    for message in messages:
        wrapped = games_pb2.Event.FromString(wire.event_bytes(message))
        family = getattr(wrapped, wrapped.WhichOneof("family"))
        assert getattr(family, family.WhichOneof("kind")) == message


@every_game
def test_bad_seats_options_entries_and_versions_are_named(game):
    good = {"seats": GAMES[game].seats[0], "seed": b""}
    bad = [({"seats": 0}, "seats"), ({"seats": 201}, "seats"), ({"options": {"colour": 1}}, "colour")]
    bad += [({"entries": [0] * good["seats"]}, "entries"), ({"entries": []}, "entries")]
    bad += [({"version": 0}, "version"), ({"seed": "text"}, "seed")]
    for option in GAMES[game].options:
        wrong = ["1", 1] if isinstance(option, Flag) else ["1", True, option.low - 1, option.high + 1]
        bad += [({"options": {option.name: value}}, option.name) for value in wrong]
    for arguments, name in bad:
        with pytest.raises(ValueError, match=name):
            new_match(game, **{**good, **arguments})


@every_game
def test_its_page_names_every_option_and_move(game):
    page = (Path(__file__).parents[2] / "docs" / "games" / f"{game}.md").read_text()
    verbs = [form.split()[0] for form in seeded(game, GAMES[game].seats[0], 0).notation.forms]
    for name in (*(option.name for option in GAMES[game].options), *verbs):
        assert f"`{name}" in page
