"""Card 0 has symbols 0 1 3 13 32 36 43 52, and card N has each of those plus N, modulo 57."""

import random
from itertools import combinations

import pytest

from tapete.games.v1.dobble_pb2 import DobbleSetAside
from tapete_rules import GAMES, IllegalMove
from tapete_rules.games.dobble import SYMBOLS
from tapete_rules.testing import Stacked, random_steps, refusal, seeded, told


def dobble(seats=2, then=(20,)):
    """Seat N holds card N. Card 13 is in the centre: it shares 13 with card 0, and 14 with card 1."""
    return GAMES["dobble"].start(seats, Stacked([*range(seats), 13, *then]))


def right_call(match, seat):
    view = match.view(seat)
    (symbol,) = set(view.tops[seat].symbols) & set(view.centre.symbols)
    return f"match {symbol} {view.centre.number}"


def test_55_cards_of_eight_symbols_share_exactly_one_with_each_other():
    assert [len(set(card)) for card in SYMBOLS] == [8] * 55
    assert {symbol for card in SYMBOLS for symbol in card} == set(range(57))
    assert {len(set(one) & set(other)) for one, other in combinations(SYMBOLS, 2)} == {1}


def test_each_seat_starts_with_one_card_and_all_play_at_once():
    match = dobble(seats=8)
    view = match.view(None)
    assert ([top.number for top in view.tops], view.centre.number, view.pile) == ([*range(8)], 13, 46)
    assert match.waiting_for() == [*range(8)]


def test_all_eight_symbols_of_the_top_card_are_legal_in_an_order_that_tells_nothing():
    assert dobble().legal_moves(0) == [f"match {symbol} 13" for symbol in (0, 1, 3, 13, 32, 36, 43, 52)]


def test_a_right_call_takes_the_card_as_the_seats_new_top():
    match = dobble()
    match.play(1, "match 14 13")
    view = match.view(0)
    assert (view.tops[1].number, view.centre.number, list(view.scores)) == (13, 20, [0, 1])


def test_of_eight_right_calls_the_first_takes_the_card_and_the_rest_are_told_who_did():
    match = dobble(seats=8)
    calls = [right_call(match, seat) for seat in range(8)]
    match.play(5, calls[5])
    for seat, call in enumerate(calls):
        with pytest.raises(IllegalMove) as refused:
            match.play(seat, call)
        assert (refused.value.code, refused.value.params) == ("card_taken", {"card": 13, "seat": 5})
    assert match.waiting_for() == [*range(8)]


def test_a_wrong_call_for_a_card_already_taken_costs_nothing_either():
    match = dobble()
    match.play(1, "match 14 13")
    assert (refusal(match, 0, "match 0 13"), match.waiting_for()) == ("card_taken", [0, 1])


def test_a_wrong_call_shuts_the_seat_out_until_the_next_card():
    match = dobble()
    clock = match.clock()
    match.play(0, "match 0 13")
    assert (match.legal_moves(0), match.waiting_for(), match.clock()) == ([], [1], clock)
    assert refusal(match, 0, "match 13 13") == "shut_out"
    match.play(1, "match 14 13")
    assert match.waiting_for() == [0, 1]


def test_when_all_are_shut_out_the_card_is_set_aside():
    match = dobble()
    steps = match.play(0, "match 0 13") + match.play(1, "match 1 13")
    assert told(steps, 0, DobbleSetAside) == [DobbleSetAside(card=13)]
    assert (match.view(0).centre.number, list(match.view(0).scores), match.waiting_for()) == (
        20,
        [0, 0],
        [0, 1],
    )


def test_when_time_runs_out_the_card_is_set_aside_and_nobody_is_late():
    match = dobble()
    assert [match.default_move(0), match.parting_move(0)] == [None, None]
    assert [step[:3] for step in match.expire()] == [(None, "timeout", True)]
    assert (match.view(0).centre.number, refusal(match, 0, "match 13 13")) == (20, "card_set_aside")


def test_a_symbol_from_another_card_is_refused_and_costs_nothing():
    match = dobble()
    assert (refusal(match, 0, "match 14 13"), match.waiting_for()) == ("not_your_symbol", [0, 1])


def test_nothing_tells_which_card_comes_next():
    one, other = dobble(then=[20]), dobble(then=[21])
    assert (one.view(0), one.legal_moves(0)) == (other.view(0), other.legal_moves(0))
    assert refusal(one, 0, "match 52 20") == refusal(other, 0, "match 52 20") == "not_in_centre"


@pytest.mark.parametrize(("takers", "winners"), [([0, 1, 1], (1,)), ([0, 1], (0, 1))])
def test_when_the_pile_runs_out_the_most_cards_win(takers, winners):
    match = dobble()
    for seat in takers:
        match.play(seat, right_call(match, seat))
    for _ in range(53 - len(takers)):
        assert match.expire()
    assert (match.outcome().winners, match.view(0).HasField("centre")) == (winners, False)


@pytest.mark.parametrize("seats", [2, 5, 8])
def test_every_card_is_accounted_for(seats):
    match = seeded("dobble", seats, 0)
    for _ in random_steps(match, random.Random(0)):
        view = match.view(None)
        assert seats + sum(view.scores) + view.set_aside + view.pile + view.HasField("centre") == 55
