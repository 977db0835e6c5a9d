import pytest

from tapete.games.v1.simon_pb2 import SimonFailed
from tapete_rules import GAMES, Outcome
from tapete_rules.testing import Stacked, play, refusal, seeded, told

COLOURS = ["red", "green", "blue", "yellow"]


def simon(colours):
    return GAMES["simon"].start(1, Stacked(numbers=map(COLOURS.index, colours.split())))


def press(match, colours):
    return play(match, *(f"press {colour}" for colour in colours.split()))


def repeat(match):
    return press(match, " ".join(match.view(0).sequence))


def test_the_sequence_starts_at_one_colour_and_grows_by_one_when_repeated():
    match = simon("blue red red")
    assert list(match.view(0).sequence) == ["blue"]
    press(match, "blue blue")
    assert (list(match.view(0).sequence), match.view(0).pressed) == (["blue", "red"], 1)
    press(match, "red")
    assert (list(match.view(0).sequence), match.view(0).pressed) == (["blue", "red", "red"], 0)


def test_all_four_colours_are_always_legal_and_no_other():
    match = simon("blue")
    assert match.legal_moves(0) == ["press red", "press green", "press blue", "press yellow"]
    assert (refusal(match, 0, "press pink"), match.outcome()) == ("unreadable", None)


def test_a_wrong_press_ends_the_game_with_the_longest_sequence_repeated():
    match = simon("blue red green")
    steps = press(match, "blue  blue red  blue red yellow")
    assert match.outcome() == Outcome((), (2,))
    assert told(steps, 0, SimonFailed) == [SimonFailed(expected="green", pressed="yellow")]


def test_the_right_colours_in_the_wrong_order_are_wrong():
    match = simon("blue red")
    press(match, "blue red")
    assert match.outcome() == Outcome((), (1,))


def test_a_late_press_ends_the_game_and_the_house_never_presses():
    match = simon("blue red")
    repeat(match)
    assert [step[:3] for step in match.expire()] == [(0, "timeout", True)]
    assert match.outcome() == Outcome((), (1,))


def test_repeating_a_sequence_of_100_ends_the_game_as_a_win():
    match = seeded("simon", 1, 0)
    for _ in range(100):
        repeat(match)
    assert (match.outcome(), len(match.view(0).sequence)) == (Outcome((0,), (100,)), 100)
    assert set(match.view(0).sequence) == set(COLOURS)


@pytest.mark.parametrize(("length", "each", "seconds"), [(2, 775, 8.55), (10, 575, 12.75), (30, 300, 16)])
def test_the_pace_rises_and_the_first_press_waits_for_the_showing(length, each, seconds):
    match = seeded("simon", 1, 0)
    for _ in range(length - 1):
        repeat(match)
    assert (match.view(0).colour_milliseconds, match.clock().seconds) == (each, pytest.approx(seconds))
    press(match, match.view(0).sequence[0])
    assert match.clock().seconds == 5


def test_nothing_tells_of_the_colour_to_come():
    one, other = simon("blue red green"), simon("blue red yellow")
    assert press(one, "blue blue") == press(other, "blue blue")
    assert (one.view(0), one.legal_moves(0), one.clock()) == (
        other.view(0),
        other.legal_moves(0),
        other.clock(),
    )
    assert (one.expire(), one.view(0)) == (other.expire(), other.view(0))
