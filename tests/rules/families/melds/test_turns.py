"""The turn that Chinchón and Remigio share."""

import random
from collections import Counter
from itertools import chain

import pytest

from tapete.games.v1.common_pb2 import Drew, Reshuffled
from tapete.games.v1.melds_pb2 import HandClosed, UpcardTaken
from tapete_rules.testing import dealt, play, random_steps, refusal, seeded, told
from tests.rules.families.melds.brute_force import CHINCHON, REMIGIO
from tests.rules.families.melds.closing import about_to_close, melds_of, score_lines, throw_back

HANDS = "4c 5c 6c 7e 7b 2o 12e", "1c 3e 5b 7o 10c 11e 12b"
CLOSES = "4c 5c 6c 7c 2o 2e 2b"


def opened(then="7c 11o"):
    return dealt("chinchon", *HANDS, then=then)


def test_a_turn_starts_with_a_draw_from_either_pile():
    match = opened()
    assert (match.legal_moves(0), match.legal_moves(1)) == (["draw stock", "draw discard"], [])
    assert refusal(match, 0, "discard 12e") == "must_draw"
    assert refusal(match, 1, "draw stock") == "not_your_turn"


def test_a_seat_draws_once_and_then_discards_a_card_of_its_own():
    match = opened()
    play(match, "draw stock")
    assert refusal(match, 0, "draw discard") == "already_drawn"
    assert refusal(match, 0, "discard 1c") == "not_in_hand"
    play(match, "discard 12e")
    assert (match.waiting_for(), match.view(1).table.upcard) == ([1], "12e")


def test_one_clock_covers_the_draw_and_the_discard():
    match = opened()
    clock = match.clock()
    play(match, "draw stock")
    assert match.clock() == clock
    play(match, "discard 11o")
    assert match.clock().id != clock.id


def test_only_the_drawer_sees_a_card_from_the_stock_but_all_see_a_discard_taken():
    match = opened()
    steps = play(match, "draw stock", "discard 12e", "draw discard")
    assert [list(told(steps, seat, Drew)[0].pieces) for seat in (0, 1, None)] == [["11o"], [], []]
    assert told(steps, None, UpcardTaken) == [UpcardTaken(seat=1, card="12e", uncovered="7c")]


def test_a_card_taken_from_the_discards_cannot_go_straight_back_but_may_next_turn():
    match = opened()
    play(match, "draw discard")
    assert refusal(match, 0, "discard 7c") == "must_keep_taken_card"
    play(match, "discard 12e", "draw stock", "discard 12b", "draw stock")
    assert "discard 7c" in match.legal_moves(0)


def test_a_card_taken_from_the_discards_may_go_back_to_close():
    match = dealt("chinchon", CLOSES, HANDS[1], then="3o 11o 12o")
    throw_back(match, 2)
    play(match, "draw discard")
    assert "close 12o" in match.legal_moves(0)


def test_the_closing_card_goes_face_down():
    steps = about_to_close("chinchon", CLOSES, HANDS[1], card="12o").play(0, "close 12o")
    assert [told(steps, seat, HandClosed)[0].card for seat in (0, 1, None)] == ["12o", "", ""]


@pytest.mark.parametrize(("game", "seats", "stock"), [("chinchon", 4, 11), ("remigio", 6, 47)])
def test_an_empty_stock_is_rebuilt_from_all_discards_but_the_top_one(game, seats, stock):
    match = seeded(game, seats, 0)
    throw_back(match, stock)
    *buried, top = match.discards
    assert match.view(None).table.stock == 0
    steps = play(match, "draw stock")
    assert told(steps, None, Reshuffled) == [Reshuffled(stock=stock)]
    assert match.discards == [top]
    assert sorted([*match.deal.stock, match.deal.hands[match.turn][-1]]) == sorted(buried)


def test_taking_the_only_discard_leaves_that_pile_empty_until_the_turn_ends():
    match = opened()
    play(match, "draw discard")
    table = match.view(1).table
    assert (table.upcard, table.discards, table.taken) == ("", 0, "7c")
    play(match, "discard 12e")
    assert match.legal_moves(1) == ["draw stock", "draw discard"]


def test_after_200_turns_each_seat_scores_its_unmelded_cards_with_no_lay_offs():
    match = dealt("chinchon", "4c 5c 6c 7e 7b 2o 12e", "7c 1c 3e 5b 2b 11e 12b")
    throw_back(match, 199)
    assert match.view(None).table.turns_left == 1
    throw_back(match, 1)
    assert score_lines(match) == [(0, "unmelded", 26), (1, "unmelded", 38)]
    assert not match.view(None).last_showdown.HasField("closer")


def test_a_view_shows_a_seat_its_own_best_melds_and_a_spectator_none():
    match = opened()
    play(match, "draw discard")
    best = match.view(0).best_melds
    assert (melds_of(best), list(best.unmelded), best.points) == (["4c 5c 6c", "7c 7e 7b"], ["2o", "12e"], 12)
    assert not match.view(None).HasField("best_melds")


def test_a_late_seat_draws_from_the_stock_and_throws_its_dearest_unmelded_card():
    assert [step.move for step in opened(then="7c 3b").expire()] == ["draw stock", "discard 12e"]


def test_a_late_seat_takes_the_discard_to_close():
    match = dealt("chinchon", "4c 5c 6c 12e 2o 2e 2b", HANDS[1], then="3o 11o 7c")
    throw_back(match, 2)
    assert [step.move for step in match.expire()] == ["draw discard", "close 12e"]


def test_the_house_does_not_close_a_late_seat_out_of_the_match():
    hands = "4c 5c 6c 3b 2o 2e 2b", HANDS[1]
    assert about_to_close("chinchon", *hands, card="12o", scores=[47, 0]).default_move(0) == "close 12o"
    assert about_to_close("chinchon", *hands, card="12o", scores=[48, 0]).default_move(0) == "discard 12o"


@pytest.mark.parametrize(("game", "seats", "plain"), [("chinchon", 4, CHINCHON), ("remigio", 6, REMIGIO)])
def test_no_card_is_ever_made_or_lost(game, seats, plain):
    match = seeded(game, seats, 0)
    for _ in random_steps(match, random.Random(0)):
        if not match.question.asked and not match.outcome():
            assert Counter(chain(match.deal.stock, match.discards, *match.deal.hands)) == Counter(plain.pack)
