"""Seat 0's step N is step N - 14 of seat 1, N - 28 of seat 2 and N + 14 of seat 3."""

import random
from functools import partial

import pytest

from tapete.games.v1.race_pb2 import RacePieceCaptured
from tapete_rules.testing import play, random_steps, refusal, seeded, told
from tests.rules.races import race, steps_of

horses = partial(race, "horses")


def test_one_horse_a_seat_begins_on_starts_14_apart():
    pieces = seeded("horses", 4, 0).view(None).pieces
    assert [list(seat.steps) for seat in pieces] == [[0, -1, -1, -1]] * 4
    assert [seat.squares[0] for seat in pieces] == [1, 15, 29, 43]


def test_a_horse_leaves_the_track_after_step_55():
    assert list(horses("1", [0], [55, 56]).view(None).pieces[1].squares) == [14, 0, 0, 0]


def test_one_horse_goes_as_far_as_the_die_says_and_the_turn_passes():
    match = horses("4", [3, 10])
    assert match.legal_moves(0) == ["move 0", "move 1"]
    play(match, "move 1")
    assert (steps_of(match, 0), match.legal_moves(1)) == ([3, 14, -1, -1], ["roll"])


def test_a_seat_that_can_move_must():
    assert refusal(horses("4", [3]), 0, "roll") == "must_move"


def test_a_seat_that_cannot_move_is_passed():
    assert horses("5", [60]).waiting_for() == [1]


def test_only_a_six_enters():
    match = horses("5", [3])
    assert [refusal(match, 0, "enter"), refusal(match, 0, "move 1")] == ["needs_six", "not_entered"]


def test_a_six_enters_or_moves_as_the_seat_likes():
    match = horses("6", [3])
    assert match.legal_moves(0) == ["enter", "move 0"]
    play(match, "enter")
    assert steps_of(match, 0) == [3, 0, -1, -1]


def test_an_empty_stable_has_none_to_enter():
    assert refusal(horses("6", [1, 2, 3, 4]), 0, "enter") == "none_to_enter"


def test_a_six_rolls_again_without_limit():
    match = horses("6 6 6 6", [0])
    play(match, "move 0", *["roll", "move 0"] * 3)
    assert (steps_of(match, 0)[0], match.legal_moves(0)) == (24, ["roll"])


def test_a_six_that_cannot_be_used_still_rolls_again():
    assert horses("6", [60, 62, 62, 62]).legal_moves(0) == ["roll"]


def test_horses_jump_freely():
    match = horses("4", [20, 21], [8, 9])
    play(match, "move 0")
    assert (steps_of(match, 0)[0], steps_of(match, 1)[:2]) == (24, [8, 9])


@pytest.mark.parametrize("own", [[20, 23], [55, 58]], ids=["track", "lane"])
def test_a_horse_never_lands_on_its_own_colour(own):
    assert refusal(horses("3", own), 0, "move 0") == "own_horse"


def test_a_horse_on_the_start_keeps_its_stablemates_in():
    assert refusal(horses("6", [0]), 0, "enter") == "own_horse"


def test_a_rival_is_captured_even_on_its_own_start_and_for_no_reward():
    match = horses("4", [24], [], [0])
    steps = play(match, "move 0")
    assert told(steps, 3, RacePieceCaptured) == [RacePieceCaptured(seat=2, piece=0, from_step=0, by_seat=0)]
    assert (steps_of(match, 2), match.waiting_for()) == ([-1] * 4, [1])


def test_entering_captures():
    match = horses("6", [], [42])
    play(match, "enter")
    assert steps_of(match, 1) == [-1] * 4


def test_a_horse_in_its_lane_neither_captures_nor_is_captured():
    match = horses("3", [54, 12], [43, 57])
    play(match, "move 0")
    assert steps_of(match, 1)[:2] == [43, 57]
    match = horses("3", [12], [57])
    play(match, "move 0")
    assert steps_of(match, 1)[0] == 57


def test_home_takes_an_exact_count_holds_any_number_and_earns_nothing():
    match = horses("3", [59, 60, 62])
    assert [refusal(match, 0, "move 1"), refusal(match, 0, "move 2")] == ["overshoots_home", "already_home"]
    play(match, "move 0")
    assert (steps_of(match, 0), match.waiting_for()) == ([62, 60, 62, -1], [1])


def test_the_first_seat_with_four_home_wins():
    match = horses("6", [56, 62, 62, 62], [7])
    play(match, "move 0")
    assert (match.outcome().winners, match.outcome().scores) == ((0,), (248, 7, 0, 0))


def test_the_5000th_roll_is_played_and_then_the_seat_furthest_on_wins():
    match = horses("1 4", [10], [8])
    match.rolls = 4999
    play(match, "move 0", "roll")
    assert match.outcome() is None
    play(match, "move 0")
    assert (match.outcome().winners, match.outcome().scores) == ((1,), (11, 12, 0, 0))


def test_a_late_seat_enters_and_otherwise_runs_its_leading_horse():
    assert [step.move for step in horses("6 2", [3, 9]).expire()] == ["enter", "roll", "move 1"]


@pytest.mark.parametrize("seed", range(3))
def test_no_square_ever_holds_two_horses(seed):
    match = seeded("horses", 4, seed)
    for _ in random_steps(match, random.Random(seed)):
        squares = [square for seat in match.view(None).pieces for square in seat.squares if square]
        assert len(set(squares)) == len(squares)
    assert max(match.outcome().scores) == 248
