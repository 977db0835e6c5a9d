"""Seat 0's step N is square N + 5, which is step N - 17 of seat 1, N - 34 of seat 2 and N + 17 of seat 3."""

import random
from collections import Counter
from functools import partial

import pytest

from tapete.games.v1.race_pb2 import RaceBonusEarned, RaceCountLost, RacePieceCaptured, RaceThirdDouble
from tapete_rules.games.ludo import Ludo
from tapete_rules.testing import play, random_steps, refusal, seeded, told
from tests.rules.races import race, steps_of

ludo = partial(race, "ludo")
HOME = [71, 71, 71, 71]
SAFE_SQUARES = {5, 22, 39, 56, 12, 17, 29, 34, 46, 51, 63, 68}


def test_every_piece_starts_outside_and_the_first_seat_is_drawn_by_lot():
    matches = [seeded("ludo", 4, seed) for seed in range(30)]
    assert {match.waiting_for()[0] for match in matches} == {0, 1, 2, 3}
    assert [steps_of(matches[0], seat) for seat in range(4)] == [[-1] * 4] * 4


def test_seats_enter_on_5_22_39_and_56_and_leave_the_track_63_steps_on():
    match = ludo("1-2", *[[0, 63, 64, 71]] * 4)
    squares = [list(seat.squares) for seat in match.view(None).pieces]
    assert squares == [[5, 68, 0, 0], [22, 17, 0, 0], [39, 34, 0, 0], [56, 51, 0, 0]]


def test_a_seat_rolls_before_it_moves_and_moves_before_it_rolls_again():
    match = ludo("1-2", [10], [3])
    assert [refusal(match, 0, "roll"), refusal(match, 1, "roll")] == ["must_move", "not_your_turn"]
    play(match, "move 0 1", "move 0 2")
    assert (match.legal_moves(1), refusal(match, 1, "move 0 1")) == (["roll"], "must_roll")


def test_each_die_is_spent_once_in_either_order_on_any_piece():
    match = ludo("2-6", [10, 20])
    assert match.legal_moves(0) == ["move 0 2", "move 0 6", "move 1 2", "move 1 6"]
    assert [refusal(match, 0, "move 0 8"), refusal(match, 0, "move 2 2")] == ["no_such_die", "not_entered"]
    play(match, "move 1 6")
    assert match.legal_moves(0) == ["move 0 2", "move 1 2"]


def test_a_five_must_be_used_to_enter_and_leaves_the_other_die():
    match = ludo("3-5", [10])
    assert (match.legal_moves(0), refusal(match, 0, "move 0 5")) == (["enter"], "must_enter")
    play(match, "enter")
    assert (steps_of(match, 0), match.legal_moves(0)) == ([10, 0, -1, -1], ["move 0 3", "move 1 3"])


@pytest.mark.parametrize("roll", ["1-4", "3-2"])
def test_two_dice_that_add_up_to_five_enter_and_are_both_spent(roll):
    match = ludo(roll, [10])
    assert match.legal_moves(0) == ["enter"]
    play(match, "enter")
    assert (steps_of(match, 0), match.waiting_for()) == ([10, 0, -1, -1], [1])


def test_no_other_roll_enters():
    assert refusal(ludo("6-1", [10]), 0, "enter") == "needs_five"


def test_with_every_piece_in_a_five_is_an_ordinary_die():
    match = ludo("5-1", [1, 10, 20, 30])
    assert (refusal(match, 0, "enter"), "move 0 5" in match.legal_moves(0)) == ("none_to_enter", True)


def test_two_fives_enter_two_pieces():
    match = ludo("5-5")
    play(match, "enter", "enter")
    assert (steps_of(match, 0), match.legal_moves(0)) == ([0, 0, -1, -1], ["roll"])


def test_a_full_entry_square_prevents_entering_until_it_has_room():
    match = ludo("5-3", [0], [51])
    assert refusal(match, 0, "enter") == "square_full"
    play(match, "move 0 3")
    assert match.legal_moves(0) == ["enter"]


def test_entering_captures_nothing():
    match = ludo("4-1", [], [51])
    play(match, "enter")
    assert (steps_of(match, 0)[0], steps_of(match, 1)[0]) == (0, 51)


def test_a_seat_that_can_move_nothing_loses_its_turn():
    assert ludo("6-1").waiting_for() == [1]


def test_a_die_that_no_piece_can_use_is_lost():
    match = ludo("6-1", [67])
    assert match.legal_moves(0) == ["move 0 1"]
    steps = play(match, "move 0 1")
    assert (told(steps, 1, RaceCountLost), match.waiting_for()) == ([RaceCountLost(counts=[6])], [1])


def test_a_die_that_the_first_move_frees_is_not_lost():
    match = ludo("6-2", [18], [7], [58])
    assert match.legal_moves(0) == ["move 0 2"]
    play(match, "move 0 2")
    assert match.legal_moves(0) == ["move 0 6"]


@pytest.mark.parametrize(
    "others", [([20, 23, 23],), ([20], [6, 6]), ([20], [], [57, 57])], ids=["own", "rival", "partner"]
)
def test_two_of_one_colour_bar_the_way_to_all(others):
    match = ludo("6-2", *others)
    assert refusal(match, 0, "move 0 6") == "bridge_in_the_way"
    assert "move 0 2" in match.legal_moves(0)


def test_a_bridge_can_be_neither_landed_on_nor_captured():
    assert refusal(ludo("3-1", [20], [6, 6]), 0, "move 0 3") == "square_full"


def test_a_bridge_in_the_column_bars_the_way_too():
    assert refusal(ludo("6-1", [62, 66, 66]), 0, "move 0 6") == "bridge_in_the_way"


def test_a_bridge_in_another_seats_column_bars_nothing():
    assert "move 0 6" in ludo("6-1", [10], [65, 65]).legal_moves(0)


@pytest.mark.parametrize("others", [([7], [58]), ([7], [], [41])], ids=["on a safe square", "as partners"])
def test_two_of_different_colours_can_be_passed_but_not_landed_on(others):
    match = ludo("4-6", [20], *others)
    assert (match.legal_moves(0), refusal(match, 0, "move 0 4")) == (["move 0 6"], "square_full")


def test_landing_on_a_rival_captures_it_and_earns_twenty():
    match = ludo("3-1", [20], [6])
    steps = play(match, "move 0 3")
    assert steps_of(match, 1) == [-1] * 4
    assert told(steps, None, RacePieceCaptured) == [
        RacePieceCaptured(seat=1, piece=0, from_step=6, by_seat=0)
    ]
    assert told(steps, None, RaceBonusEarned) == [RaceBonusEarned(seat=0, steps=20)]


def test_passing_a_rival_captures_nothing():
    match = ludo("6-1", [20], [6])
    play(match, "move 0 6")
    assert steps_of(match, 1)[0] == 6


def test_a_rival_is_captured_everywhere_but_on_the_safe_squares():
    for square in range(6, 69):
        owner = 1 if square not in range(18, 22) else 3
        match = ludo("1-6", [square - 6], *[[]] * (owner - 1), [(square - 5 - 17 * owner) % 68])
        play(match, "move 0 1")
        assert (steps_of(match, owner)[0] != -1) == (square in SAFE_SQUARES), square


def test_partners_never_capture_each_other():
    match = ludo("3-1", [20], [], [57])
    play(match, "move 0 3")
    assert (steps_of(match, 2)[0], match.legal_moves(0)) == (57, ["move 0 1"])


def test_a_bonus_is_spent_at_once_and_whole_on_any_piece():
    match = ludo("3-1", [20, 2], [6])
    play(match, "move 0 3")
    assert match.legal_moves(0) == ["move 0 20", "move 1 20"]
    assert {refusal(match, 0, move) for move in ("move 0 1", "move 0 10", "enter")} == {"must_spend_bonus"}
    play(match, "move 1 20")
    assert (steps_of(match, 0)[:2], match.legal_moves(0)) == ([23, 22], ["move 0 1", "move 1 1"])


def test_a_bonus_can_earn_another():
    match = ludo("3-1", [20, 51], [6, 26])
    play(match, "move 0 3", "move 0 20", "move 1 20")
    assert (steps_of(match, 0)[:2], steps_of(match, 1)) == ([43, 71], [-1] * 4)
    assert match.legal_moves(0) == ["move 0 10"]


def test_a_bonus_that_no_piece_can_use_is_lost_and_the_other_die_remains():
    match = ludo("3-1", [20], [6, 13, 13])
    steps = play(match, "move 0 3")
    assert (told(steps, 0, RaceCountLost), match.legal_moves(0)) == (
        [RaceCountLost(counts=[20])],
        ["move 0 1"],
    )


def test_home_takes_an_exact_count_and_earns_ten():
    match = ludo("4-3", [68, 10, 71])
    assert [refusal(match, 0, "move 0 4"), refusal(match, 0, "move 2 3")] == [
        "overshoots_home",
        "already_home",
    ]
    play(match, "move 0 3")
    assert match.legal_moves(0) == ["move 1 10"]


def test_home_holds_all_four():
    assert "move 0 3" in ludo("3-1", [68, 71, 71, 71]).legal_moves(0)


def test_doubles_roll_again_on_the_same_clock():
    match = ludo("2-2", [10])
    clock = match.clock()
    play(match, "move 0 2", "move 0 2")
    assert (match.legal_moves(0), match.clock()) == (["roll"], clock)


def test_doubles_roll_again_even_if_nothing_could_move():
    assert ludo("3-3").legal_moves(0) == ["roll"]


def test_on_doubles_a_bridge_must_be_opened_first():
    match = ludo("3-3", [10, 10, 30])
    assert (match.legal_moves(0), refusal(match, 0, "move 2 3")) == (
        ["move 0 3", "move 1 3"],
        "must_open_bridge",
    )
    play(match, "move 0 3")
    assert match.legal_moves(0) == ["move 0 3", "move 2 3"]


def test_opening_a_bridge_comes_before_entering():
    match = ludo("5-5", [10, 10])
    assert refusal(match, 0, "enter") == "must_open_bridge"
    play(match, "move 0 5")
    assert match.legal_moves(0) == ["enter"]


def test_a_bridge_that_cannot_be_opened_stays():
    assert ludo("4-4", [20, 20, 40], [6, 6]).legal_moves(0) == ["move 2 4"]


def test_a_bridge_that_the_first_die_frees_is_opened_with_the_second():
    match = ludo("3-3", [20, 20, 23], [], [57])
    play(match, "move 2 3")
    assert match.legal_moves(0) == ["move 0 3", "move 1 3"]


def test_of_two_bridges_one_must_be_opened():
    match = ludo("3-3", [10, 10, 30, 30])
    play(match, "move 2 3")
    assert match.legal_moves(0) == ["move 0 3", "move 1 3", "move 2 3"]


def test_without_doubles_a_bridge_may_stay():
    assert "move 2 3" in ludo("3-1", [10, 10, 30]).legal_moves(0)


def test_the_same_two_pieces_cannot_rebuild_their_bridge_until_the_next_turn():
    match = ludo("3-3 6-1 1-2 1-2 1-2 6-1", [10, 10, 30, 40])
    play(match, "move 0 3")
    assert refusal(match, 0, "move 1 3") == "cannot_rebuild_bridge"
    play(match, "move 0 3", "roll")
    assert refusal(match, 0, "move 1 6") == "cannot_rebuild_bridge"
    play(match, "move 2 6", "move 2 1", "roll", "roll", "roll", "roll")
    assert "move 1 6" in match.legal_moves(0)


def test_a_piece_of_an_opened_bridge_may_make_one_with_another():
    assert "move 0 3" in ludo("3-3", [10, 10, 13]).legal_moves(0)


def test_a_third_double_is_not_played_and_sends_back_the_piece_last_moved():
    match = ludo("1-1 2-2 3-3", [10, 30])
    steps = play(match, "move 0 1", "move 0 1", "roll", "move 0 2", "move 1 2", "roll")
    assert (steps_of(match, 0), match.waiting_for()) == ([14, -1, -1, -1], [1])
    assert told(steps, 2, RaceThirdDouble) == [RaceThirdDouble(seat=0, piece=1, from_step=32)]


@pytest.mark.parametrize(("start", "end"), [(57, -1), (58, 64), (65, 71)])
def test_a_third_double_spares_a_piece_in_its_column_or_home(start, end):
    match = ludo("1-1 2-2 3-3", [start])
    play(match, "move 0 1", "move 0 1", "roll", "move 0 2", "move 0 2", "roll")
    assert (steps_of(match, 0)[0], match.waiting_for()) == (end, [1])


def test_a_third_double_spares_a_piece_moved_in_an_earlier_turn():
    match = ludo("1-2 1-2 1-2 1-2 2-2 3-3 4-4", [19])
    play(match, "move 0 1", "move 0 2", "roll", "roll", "roll")
    match.pieces[1][:2] = [6, 6]  # a bridge just ahead, so that the first two doubles move nothing
    play(match, "roll", "roll", "roll")
    assert (steps_of(match, 0)[0], match.waiting_for()) == (22, [1])


def test_a_seat_with_all_four_home_rolls_no_more_and_is_skipped():
    match = ludo("1-1 1-2 1-2 1-2", [70, 71, 71, 71])
    play(match, "move 0 1")
    assert match.waiting_for() == [1]
    play(match, "roll", "roll", "roll")
    assert (match.waiting_for(), match.outcome()) == ([1], None)


def test_a_pair_wins_with_all_eight_home():
    match = ludo("1-6", [70, 71, 71, 71], [10], HOME, [5])
    play(match, "move 0 1")
    assert (match.outcome().winners, match.outcome().scores) == ((0, 2), (568, 15, 568, 15))


@pytest.mark.parametrize(("rival", "winners"), [(12, (0, 2)), (13, (0, 1, 2, 3)), (14, (1, 3))])
def test_after_5000_rolls_the_pair_further_on_wins(rival, winners):
    match = ludo("1-2", [10], [], [], [rival])
    match.rolls = 5000
    play(match, "move 0 1", "move 0 2")
    assert match.outcome().winners == winners


def test_a_late_seat_has_its_whole_turn_played_with_its_leading_piece():
    match = ludo("5-5 2-6", [10, 30, 71])
    assert [step.move for step in match.expire()] == ["enter", "move 1 5", "roll", "move 1 6", "move 1 2"]
    assert match.waiting_for() == [1]


@pytest.mark.parametrize("seed", range(4))
def test_no_square_ever_holds_three_pieces_nor_rivals_unless_it_is_safe(seed):
    match = seeded("ludo", 4, seed)
    for _ in random_steps(match, random.Random(seed)):
        pairs_on = {}
        for seat, steps in enumerate(match.pieces):
            assert all(-1 <= step <= 71 for step in steps)
            assert max(Counter(step for step in steps if 63 < step < 71).values(), default=0) <= 2
            for step in steps:
                if square := Ludo.board.square(seat, step):
                    pairs_on.setdefault(square, []).append(seat % 2)
        for square, pairs in pairs_on.items():
            assert len(pairs) <= 2
            assert len(set(pairs)) == 1 or square in SAFE_SQUARES
    assert max(match.outcome().scores) == 568


@pytest.mark.parametrize(("players", "entries"), [(2, [5, 39]), (3, [5, 22, 39])])
def test_two_seats_enter_opposite_each_other_and_three_side_by_side(players, entries):
    match = ludo("1-2", [0], [0], [0], players=players)
    assert [seat.squares[0] for seat in match.view(None).pieces] == entries


@pytest.mark.parametrize(
    ("table", "rival"), [({"players": 2}, 1), ({"players": 3}, 2), ({"pairs": False}, 2)]
)
def test_alone_the_seat_opposite_is_a_rival(table, rival):
    """Step 35 is square 40, one past the entry square opposite."""
    match = ludo("1-2", [34], *[[]] * (rival - 1), [1], **table)
    match.play(0, "move 0 1")
    assert (steps_of(match, rival)[0], match.view(0).bonus) == (-1, 20)


@pytest.mark.parametrize("table", [{"players": 2}, {"players": 3}, {"pairs": False}])
def test_alone_the_first_with_four_home_wins(table):
    match = ludo("1-2", [71, 71, 71, 70], [9], **table)
    match.play(0, "move 3 1")
    assert (match.outcome().winners, match.outcome().scores[:2]) == ((0,), (284, 9))
