"""What every game must do, at each seat count, with its default options and with every flag turned on."""

import random
import re
from abc import ABC
from itertools import chain
from pathlib import Path

import pytest

from tapete.games.v1 import games_pb2
from tapete_bots import new_bot, play_out
from tapete_rules import GAMES, Chips, IllegalMove, Share, StakeKind, Step, new_match
from tapete_rules.core import wire
from tapete_rules.core.chance import Chance
from tapete_rules.core.options import Flag, Number
from tests.rules.random_play import MOST_STEPS, copy_of, positions, random_match, random_steps, seeded
from tests.rules.secrets import secrets_of

NONSENSE = ["", " ", "timeout", "play", "play 99z", "ball 1", "\0", "pläy 1o", "bet ٣", "x" * 5000, None]


def tables():
    for game in GAMES.values():
        for seats in (2, 3, 200) if game.room else game.seats:
            yield pytest.param(game.id, seats, {}, id=f"{game.id}-{seats}")
        if flags := {option.name: not option.default for option in game.options if isinstance(option, Flag)}:
            yield pytest.param(game.id, game.seats[-1], flags, id=f"{game.id}-flags")


every_table = pytest.mark.parametrize(("game", "seats", "options"), list(tables()))
every_game = pytest.mark.parametrize("game", GAMES)


def some_seats(match):
    """Every seat of a table, or a few of a room."""
    return range(match.seats) if match.seats <= 8 else (0, match.seats // 2, match.seats - 1)


def told(match, seat):
    """All that a seat, or a spectator, can learn by looking."""
    own = () if seat is None else (match.legal_moves(seat), match.default_move(seat))
    return match.view(seat), match.waiting_for(), match.clock(), match.outcome(), own


def everything(match):
    return [told(match, seat) for seat in (None, *some_seats(match))]


def refusal(match, seat, move):
    """`pytest.raises` would cost several times as much as the move."""
    try:
        match.play(seat, move)
    except IllegalMove as refused:
        return refused.code, refused.params, refused.sentence
    pytest.fail(f"{move!r} from seat {seat} was accepted.")


def moves_of_a_match(game, seats, options):
    return sorted({step.move for step in random_match(game, seats, "moves", options)[1]})


def sample(rng, items, count):
    return rng.sample(items, min(count, len(items)))


def check_outcome(game, match):
    outcome = match.outcome()
    assert len(outcome.scores) == match.seats
    assert list(match.view(None).scores) == list(outcome.scores)
    assert set(outcome.winners) <= set(range(match.seats))
    assert (match.waiting_for(), match.clock(), match.expire()) == ([], None, [])
    assert not any(match.legal_moves(seat) for seat in range(match.seats))
    if GAMES[game].stake is StakeKind.BANKED:
        assert all(isinstance(prize, Chips) and prize.amount >= 0 for prize in outcome.prizes)
        assert sorted(prize.seat for prize in outcome.prizes) == list(range(match.seats))
    elif GAMES[game].stake is not StakeKind.NONE:
        assert outcome.winners
        assert all(isinstance(prize, Share) and prize.seats for prize in outcome.prizes)
        assert sum(prize.basis_points for prize in outcome.prizes) == 10_000


@every_table
def test_it_ends_under_random_play(game, seats, options):
    for seed in range(3):
        check_outcome(game, random_match(game, seats, seed, options)[0])


@every_table
def test_it_ends_under_timeouts_alone(game, seats, options):
    match, replayed = seeded(game, seats, 0, options), seeded(game, seats, 0, options)
    for _ in range(MOST_STEPS):
        if not (clock := match.clock()):
            break
        assert clock.seconds > 0
        steps = match.expire()
        assert all(step.by_house for step in steps)
        assert match.clock() is None or match.clock().id != clock.id
        assert [replayed.apply(step) for step in steps] == steps
    check_outcome(game, match)


@every_table
def test_its_bots_finish_it_without_being_late(game, seats, options):
    match = seeded(game, seats, 0, options)
    bots = [new_bot(game, seat, options=options, seed=seat) for seat in range(seats)]
    steps = play_out(match, bots, random.Random(0))
    check_outcome(game, match)
    assert not [step for step in steps if step.by_house and step.seat is not None]


@every_table
def test_its_steps_replay_to_the_same_state(game, seats, options):
    match, replayed = seeded(game, seats, 1, options), seeded(game, seats, 1, options)
    for number, steps in enumerate(random_steps(match, random.Random(1))):
        assert [replayed.apply(Step(step.seat, step.move, step.by_house)) for step in steps] == steps
        if number % 10 == 0:
            assert everything(replayed) == everything(match)
    assert everything(replayed) == everything(match)


@every_table
def test_every_listed_move_is_accepted_in_any_spelling(game, seats, options):
    rng = random.Random(2)
    for match in positions(game, seats, 2, options, count=25):
        for seat in some_seats(match):
            legal = match.legal_moves(seat)
            assert len(set(legal)) == len(legal)
            assert match.default_move(seat) in (None, *legal)
            assert match.parting_move(seat) in (None, *legal)
            assert all(match.notation.spell(f" {move.upper().replace(' ', '  ')} ") == move for move in legal)
            for move in sample(rng, legal, 8):
                assert copy_of(match).play(seat, move.upper())[0][:3] == (seat, move, False)


@every_table
def test_an_unlisted_move_is_refused_and_changes_nothing(game, seats, options):
    rng, moves = random.Random(3), moves_of_a_match(game, seats, options)
    for match in positions(game, seats, 3, options, count=25):
        before = copy_of(match)
        for seat in (*some_seats(match), -1, seats, None):
            for move in {*sample(rng, moves, 25), *NONSENSE} - set(match.legal_moves(seat)):
                code, _, sentence = refusal(match, seat, move)
                assert re.fullmatch("[a-z_]+", code)
                assert sentence.endswith(".")
        assert everything(match) == everything(before)
        assert match.expire() == before.expire()


def disguised(game, match, seat, rng, *, swaps):
    """A copy in which some of what the seat cannot see has changed places."""
    twin = copy_of(match)
    places = [(pile, index) for pile in secrets_of(game)(twin, seat) for index in range(len(pile))]
    picks = iter(rng.choices(places, k=2 * swaps) if places else ())
    for (one, here), (other, there) in zip(picks, picks, strict=True):
        one[here], other[there] = other[there], one[here]
    return twin


@every_table
def test_permuting_what_a_seat_cannot_see_changes_nothing_that_it_is_told(game, seats, options):
    rng, moves = random.Random(4), moves_of_a_match(game, seats, options)
    for match in positions(game, seats, 4, options, count=25):
        for seat in (None, *some_seats(match)):
            twin = disguised(game, match, seat, rng, swaps=100)
            vars(twin.chance).update(vars(Chance(b"another future")))  # in place, as its parts share it
            assert told(twin, seat) == told(match, seat)
            if seat is not None:
                for move in set(sample(rng, moves, 15)) - set(match.legal_moves(seat)):
                    assert refusal(twin, seat, move) == refusal(match, seat, move)


@every_table
def test_events_give_away_nothing_that_stays_hidden(game, seats, options):
    """A deadline passes in a match and its disguise. If the same things stay hidden, the events agree."""
    rng, compared = random.Random(5), 0
    for match in positions(game, seats, 5, options, count=30):
        for seat in (None, *some_seats(match)):
            one, other = copy_of(match), disguised(game, match, seat, rng, swaps=2)
            if any(one.legal_moves(late) and not other.legal_moves(late) for late in one.waiting_for()):
                continue  # having the turn can prove a card, and this disguise has taken it away
            events = [
                [event.seen_by(seat) for step in copy.expire() for event in step.events]
                for copy in (one, other)
            ]
            hidden = [sorted(map(repr, chain(*secrets_of(game)(copy, seat)))) for copy in (one, other)]
            if hidden[0] == hidden[1] and one.view(seat) == other.view(seat):
                assert list(filter(None, events[0])) == list(filter(None, events[1]))
                compared += 1
    assert compared > 1


@every_table
def test_a_seat_hears_of_every_step_that_changes_its_choices(game, seats, options):
    """A table sends a seat nothing for another's step that has no event for it and leaves the clock alone."""
    match = seeded(game, seats, 6, options)
    for step in random_match(game, seats, 6, options)[1][:1500]:
        clock, waiting = match.clock(), match.waiting_for()
        before = {seat: match.legal_moves(seat) for seat in some_seats(match) if seat != step.seat}
        match.apply(step)
        for seat, legal in before.items():
            if match.clock() == clock and not any(event.seen_by(seat) for event in step.events):
                assert (match.legal_moves(seat), match.waiting_for()) == (legal, waiting)
        if step.seat is not None and step.seat not in waiting and waiting and not match.outcome():
            assert match.clock() == clock, "a move out of turn never restarts the clock"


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
