from itertools import pairwise

import pytest

from tapete.games.v1.common_pb2 import Drew
from tapete.games.v1.tricks_pb2 import TrickWon, TrumpSwapped
from tapete_rules.pieces.cards import SPANISH
from tapete_rules.testing import dealt, random_match, refusal, told
from tests.rules.families.tricks.positions import (
    choices,
    facing,
    lines,
    points_by_code,
    position,
    random_deals,
    scores,
    trick_winner,
)
from tests.rules.positions import play_cards


def seven_with_seat_two(face_up="1o", **options):
    return dealt(
        "brisca", "12c 2e 2b", "4c 4e 4b", "7o 5c 1c", "6c 6e 6b", then=f"{face_up} 7c 7e 7b 5e", **options
    )


def test_each_seat_gets_three_cards_and_the_next_shows_trumps():
    view = seven_with_seat_two().view(0)
    assert (list(view.hand), list(view.hand_sizes)) == (["12c", "2e", "2b"], [3, 3, 3, 3])
    assert (view.face_up, view.trump, view.stock) == ("1o", "o", 27)
    assert (view.dealer, view.leader) == (3, 0)


def test_nobody_has_to_follow_suit_or_trump():
    assert choices(facing("brisca", trump="o", trick="1c", hand="2c 2o 2e")) == "2c 2o 2e"


@pytest.mark.parametrize(("high", "low"), list(pairwise([1, 3, 12, 11, 10, 7, 6, 5, 4, 2])))
def test_the_higher_card_of_the_suit_led_wins(high, low):
    assert trick_winner("brisca", f"{low}c {high}c 1e 1b", trump="o") == 1


def test_the_lowest_trump_beats_an_ace_and_a_higher_trump_beats_that():
    assert trick_winner("brisca", "1c 2o 3c 1e", trump="o") == 1
    assert trick_winner("brisca", "1c 2o 3c 4o", trump="o") == 3


@pytest.mark.parametrize(("rank", "worth"), [(1, 11), (3, 10), (12, 4), (11, 3), (10, 2), (7, 0)])
def test_what_a_card_is_worth_and_that_the_last_trick_adds_nothing(rank, worth):
    match = position("brisca", f"{rank}c", "2e", "4e", "5e", trump="o")
    play_cards(match, f"{rank}c 2e 4e 5e")
    assert scores(match) == [worth, 0, worth, 0]


def test_the_winner_draws_first_and_nobody_else_sees_the_card():
    steps = play_cards(seven_with_seat_two(), "12c 4c 1c 6c")
    draws = [(drew.seat, list(drew.pieces)) for drew in told(steps, 2, Drew)]
    assert draws == [(2, ["7c"]), (3, []), (0, []), (1, [])]


def test_the_face_up_card_is_drawn_last():
    match = seven_with_seat_two()
    match.deal.stock = ["7c", "7e", "7b"]
    steps = play_cards(match, "12c 4c 1c 6c")
    assert told(steps, None, Drew)[-1] == Drew(seat=1, count=1, pieces=["1o"])
    assert (match.view(1).hand[-1], match.view(1).face_up, match.view(1).trump) == ("1o", "", "o")
    assert refusal(match, 2, "swap") == "nothing_to_swap"


def test_a_seat_that_has_won_a_trick_swaps_the_seven():
    match = seven_with_seat_two()
    assert refusal(match, 2, "swap") == "must_win_trick"
    play_cards(match, "12c 4c 1c 6c")
    assert told(match.play(2, "swap"), None, TrumpSwapped) == [TrumpSwapped(seat=2, given="7o", taken="1o")]
    assert (list(match.view(2).hand), match.view(2).face_up) == (["1o", "5c", "7c"], "7o")
    assert refusal(match, 2, "swap") == "not_in_hand"


def test_a_swap_out_of_turn_leaves_the_turn_and_the_clock_alone():
    match = seven_with_seat_two()
    play_cards(match, "12c 4c 1c 6c 5c")
    clock = match.clock()
    assert (match.legal_moves(2), match.default_move(2)) == (["swap"], None)
    match.play(2, "swap")
    assert (match.waiting_for(), match.clock()) == ([3], clock)


@pytest.mark.parametrize("as_a_pair", [False, True])
def test_a_partners_trick_allows_a_swap_only_with_the_option(as_a_pair):
    match = seven_with_seat_two(as_a_pair=as_a_pair)
    play_cards(match, "12c 4c 5c 6c")
    assert match.legal_moves(2) == (["swap"] if as_a_pair else [])


@pytest.mark.parametrize(("face_up", "moves"), [("1o", ["swap", "play 5c"]), ("6o", ["play 5c"])])
def test_a_late_seat_swaps_only_for_a_better_card(face_up, moves):
    match = seven_with_seat_two(face_up)
    play_cards(match, "12c 4c 1c 6c")
    assert [step.move for step in match.expire()] == moves


@pytest.mark.parametrize(
    ("points", "winners"), [((50, 59), (0, 2)), ((48, 61), (1, 3)), ((49, 60), (0, 1, 2, 3))]
)
def test_more_points_win_and_sixty_all_is_shared(points, winners):
    match = position("brisca", "1c", "2e", "4e", "5e", trump="o", points=points)
    play_cards(match, "1c 2e 4e 5e")
    assert match.outcome().winners == winners
    assert lines(match, 0) == {"cards": points[0] + 11}


def test_a_match_is_one_deal_of_120_points():
    assert [points_by_code(deal.lines) for deal in random_deals("brisca", 50)] == [{"cards": 120}] * 50


@pytest.mark.parametrize(("seats", "tricks", "left_out"), [(2, 20, set()), (3, 13, {"2o"})])
def test_two_or_three_play_out_the_pack_each_for_themselves(seats, tricks, left_out):
    for seed in range(10):
        match, steps = random_match("brisca", seats, seed)
        won = told(steps, None, TrickWon)
        assert len(won) == tricks
        assert set(SPANISH) - {card for trick in won for card in trick.cards} == left_out
        points = [sum(trick.points for trick in won if trick.seat == seat) for seat in range(seats)]
        assert (list(match.outcome().scores), sum(points)) == (points, 120)
        assert set(match.outcome().winners) == {seat for seat in range(seats) if points[seat] == max(points)}


def test_of_three_the_trick_goes_round_to_its_winner_and_nobody_has_a_partner():
    match = dealt("brisca", "2c 4e 4b", "4c 5e 5b", "1c 6e 6b", then="1o 7e 7o 7b", as_a_pair=True)
    play_cards(match, "2c 4c 1c")
    assert (scores(match), match.waiting_for()) == ([0, 0, 11], [2])
    assert refusal(match, 0, "swap") == "must_win_trick"
    play_cards(match, "6e 4e 5e")
    assert match.view(None).tricks_won == [0, 0, 2]
