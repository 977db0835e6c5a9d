import pytest

from tapete.games.v1.common_pb2 import DealScore, SeatPassed
from tapete_rules import GAMES, JackpotKind
from tapete_rules.pieces.cards import SPANISH_RANKS, Hand
from tapete_rules.testing import dealt, random_match, refusal, seeded, told
from tests.rules.positions import play_cards


def cinquillo(table, *hands):
    match = dealt("cinquillo", *[""] * len(hands))
    match.table, match.deal.hands, match.turn = table.split(), [Hand(hand.split()) for hand in hands], 0
    return match


@pytest.mark.parametrize(("seats", "each"), [(2, 20), (4, 10), (5, 8)])
def test_all_forty_cards_are_dealt_evenly(seats, each):
    assert seeded("cinquillo", seats, 0).view(None).scores == [each] * seats


def test_three_seats_cannot_share_the_pack():
    with pytest.raises(ValueError, match="seats"):
        seeded("cinquillo", 3, 0)


def test_the_holder_of_the_five_of_golds_must_open_with_it():
    suits = [" ".join(rank + suit for rank in SPANISH_RANKS) for suit in "ceob"]
    match = dealt("cinquillo", f"{suits[0]} {suits[3]}", f"{suits[1]} {suits[2]}")
    assert (match.waiting_for(), match.legal_moves(1)) == ([1], ["play 5o"])
    assert refusal(match, 1, "play 5e") == "must_open_with"
    assert refusal(match, 0, "play 5c") == "not_your_turn"


def test_a_seat_lays_the_next_card_up_or_down_or_any_five():
    match = cinquillo("5o", "3o 4o 6o 7o 5c 6c 6e", "1b")
    assert match.legal_moves(0) == ["play 4o", "play 6o", "play 5c"]
    assert [refusal(match, 0, f"play {card}") for card in ("3o", "7o", "6c")] == ["must_adjoin"] * 3
    assert refusal(match, 0, "play 5b") == "not_in_hand"


def test_the_ten_goes_on_the_seven():
    assert cinquillo("5o 6o 7o", "10o 11o", "1b").legal_moves(0) == ["play 10o"]


def test_a_row_does_not_wrap_round_or_run_into_another_suit():
    assert cinquillo("5o 6o 7o 10o 11o 12o", "1o 1c 5e", "1b").legal_moves(0) == ["play 5e"]


def test_a_seat_that_can_play_must():
    match = cinquillo("5o", "6o 1c", "4o")
    assert (match.legal_moves(0), refusal(match, 0, "pass")) == (["play 6o"], "unreadable")


def test_the_game_passes_for_seats_that_cannot_play_and_everyone_is_told():
    match = cinquillo("5o", "6o 1c", "1e", "1b", "7o 2c")
    assert [passed.seat for passed in told(play_cards(match, "6o"), None, SeatPassed)] == [1, 2]
    assert (match.waiting_for(), match.view(None).passed) == ([3], [1, 2])


def test_a_seat_plays_again_on_a_new_clock_when_all_the_others_are_passed():
    match = cinquillo("5o", "6o 7o 10o", "1e")
    assert [step.move for step in match.expire()] == ["play 6o"]
    assert match.legal_moves(0) == ["play 7o"]


def test_the_first_seat_with_no_cards_wins():
    match = cinquillo("5o", "6o", "7o 1e", "4o", "1c 2c 3c")
    (score,) = told(play_cards(match, "6o"), None, DealScore)
    assert (match.outcome().winners, match.outcome().scores) == ((0,), (0, 2, 1, 3))
    assert [line.points for line in score.lines] == [0, 2, 1, 3]
    assert match.view(None).last_deal == score


def test_a_late_seat_lays_the_card_farthest_from_its_five():
    assert cinquillo("5o 4o 3o", "5c 6o 2o", "1b").default_move(0) == "play 2o"


def test_wins_count_towards_the_streak_jackpot():
    assert GAMES["cinquillo"].jackpot is JackpotKind.STREAK


@pytest.mark.parametrize("seats", [2, 4, 5])
def test_every_row_is_unbroken_through_its_five(seats):
    for seed in range(10):
        rows = {suit: [] for suit in "oceb"}
        for card in random_match("cinquillo", seats, seed)[0].view(None).table:
            row = rows[card[-1]]
            row.append(SPANISH_RANKS.index(card[:-1]))
            assert (row[0], max(row) - min(row)) == (4, len(row) - 1)
