import random
from collections import Counter

import pytest

from tapete.games.v1.common_pb2 import Drew, Reshuffled
from tapete.games.v1.draw2_pb2 import Draw2Caught, Draw2PenaltyTaken, Draw2Skipped
from tapete_rules.pieces.cards import Hand
from tapete_rules.testing import dealt, play, random_steps, refusal, seeded, told

SPARE = "y7 y8 y9"
SEVENS = ("r1 r2 r3 r4 g1 g2 b1", "y1 y2 y3 y4 y5 y6 y7")


def draw2(discards, *hands, stock="b1 b2 b3 b4 b6 b7 b8 b9 b1 b2"):
    """Seat 0 is on turn. The last discard is on top, and the stock is drawn in the order written."""
    match = dealt("draw2", *[""] * len(hands))
    match.deal.hands = [Hand(hand.split()) for hand in hands]
    match.discards, match.deal.stock, match.chance.pieces = discards.split(), stock.split(), stock.split()
    match.colour = match.discards[-1][0]
    return match


def sizes(match):
    return list(match.view(None).scores)


def cards_in(match):
    return Counter(
        [*match.deal.stock, *match.discards, *(card for hand in match.deal.hands for card in hand)]
    )


@pytest.mark.parametrize("seats", range(2, 9))
def test_seven_cards_each_come_from_a_pack_of_108(seats):
    match = seeded("draw2", seats, 0)
    view = match.view(None)
    assert (view.scores, view.stock, view.discards) == ([7] * seats, 107 - 7 * seats, 1)
    assert match.waiting_for() == [(view.dealer + 1) % seats]
    twice = {colour + symbol: 2 for colour in "rgby" for symbol in [*"123456789", "+2", "skip", "rev"]}
    assert cards_in(match) == {**twice, "r0": 1, "g0": 1, "b0": 1, "y0": 1, "wild": 4, "+4": 4}


@pytest.mark.parametrize("card", ["g+2", "gskip", "grev"])
def test_the_first_card_turned_has_no_effect(card):
    match = dealt("draw2", *SEVENS, then=card)
    assert (match.legal_moves(0), match.view(0).reversed) == (["play g1", "play g2"], False)


@pytest.mark.parametrize("card", ["wild", "+4"])
def test_any_card_goes_on_a_wild_card_turned_first(card):
    assert dealt("draw2", *SEVENS, then=card).legal_moves(0) == [f"play {each}" for each in SEVENS[0].split()]


def test_a_card_must_match_by_colour_number_or_symbol():
    match = draw2("r2", "r9 r9 g2 g+2 b6", SPARE)
    assert match.legal_moves(0) == ["play r9", "play g2"]
    assert refusal(match, 0, "play g+2") == "must_match"
    assert draw2("rskip", "gskip grev g1", SPARE).legal_moves(0) == ["play gskip"]


@pytest.mark.parametrize("card", ["wild", "+4"])
def test_a_wild_card_is_playable_beside_a_matching_card_and_needs_a_colour(card):
    match = draw2("r5", f"r1 g1 {card}", SPARE)
    assert match.legal_moves(0) == ["play r1", *(f"play {card} {colour}" for colour in "rgby")]
    assert refusal(match, 0, f"play {card}") == "must_name_colour"


def test_the_colour_named_must_be_followed():
    match = draw2("r5", f"wild {SPARE}", "r5 g1 b1")
    play(match, "play wild g")
    assert match.legal_moves(1) == ["play g1"]


@pytest.mark.parametrize("card", ["r1", "wild"])
def test_a_seat_with_something_to_play_may_not_draw_or_keep(card):
    match = draw2("r5", f"{card} {SPARE}", SPARE)
    assert (refusal(match, 0, "draw"), refusal(match, 0, "keep")) == ("must_play", "nothing_to_keep")


@pytest.mark.parametrize(("card", "moves"), [("r1", ["play r1", "keep"]), ("g1", ["keep"])])
def test_a_seat_that_draws_is_waited_for_on_the_same_clock_whatever_it_gets(card, moves):
    match = draw2("r5", SPARE, SPARE, stock=f"{card} b1")
    clock = match.clock()
    steps = play(match, "draw")
    assert (match.legal_moves(0), match.waiting_for(), match.clock()) == (moves, [0], clock)
    assert (match.view(0).drawn, match.view(1).drawn, told(steps, 1, Drew)) == (card, "", [Drew(count=1)])
    assert {refusal(match, 0, move) for move in ("draw", "play y7")} == {"must_play_drawn_or_keep"}
    play(match, "keep")
    assert (sizes(match), match.waiting_for()) == ([4, 3], [1])


def test_a_skip_costs_the_next_seat_its_turn():
    match = draw2("r5", f"rskip {SPARE}", SPARE, SPARE)
    assert told(play(match, "play rskip"), None, Draw2Skipped) == [Draw2Skipped(seat=1)]
    assert match.waiting_for() == [2]


def test_a_reverse_turns_play_round_until_the_next():
    match = draw2("r5", f"rrev {SPARE}", f"rrev {SPARE}", SPARE, f"rskip {SPARE}")
    steps = play(match, "play rrev", "play rskip", "play rrev")
    assert ([step.seat for step in steps], match.waiting_for()) == ([0, 3, 1], [2])


def test_with_two_seats_a_reverse_is_a_skip():
    match = draw2("r5", f"rrev r1 {SPARE}", SPARE)
    assert [step.move for step in match.expire()] == ["play rrev"]
    assert match.waiting_for() == [0]


@pytest.mark.parametrize(("move", "penalty"), [("play r+2", 2), ("play +4 r", 4)])
def test_a_seat_draws_its_penalty_and_loses_its_turn(move, penalty):
    match = draw2("r5", f"r+2 +4 {SPARE}", "r1 r2 r3", "r4 g1 g2")
    play(match, move, "draw")
    assert (sizes(match), match.legal_moves(2)) == ([4, 3 + penalty, 3], ["play r4"])


def test_facing_a_penalty_a_seat_stacks_any_plus_card_or_draws():
    match = draw2("r5", f"+4 {SPARE}", "r1 rskip wild g+2")
    play(match, "play +4 r")
    assert match.legal_moves(1) == ["play g+2", "draw"]
    assert {refusal(match, 1, move) for move in ("play r1", "play wild g", "keep")} == {"must_stack_or_draw"}


def test_stacked_penalties_add_up():
    match = draw2("r5", f"r+2 {SPARE}", f"+4 {SPARE}", f"g+2 {SPARE}")
    play(match, "play r+2", "play +4 b", "play g+2", "draw")
    assert (sizes(match), match.view(None).penalty, match.waiting_for()) == ([11, 3, 3], 0, [1])


def test_an_empty_stock_is_rebuilt_from_all_but_the_top_discard_and_a_wild_card_loses_its_colour():
    match = draw2("g5", "wild y1 y2 y3", "r1 g2 g3", stock="")
    steps = play(match, "play wild r", "play r1", "play y1", "draw")
    assert told(steps, None, Reshuffled) == [Reshuffled(stock=3)]
    assert sorted([*match.deal.stock, match.view(1).drawn]) == ["g5", "r1", "wild"]
    assert (match.view(None).top, match.view(None).discards) == ("y1", 1)


def test_a_stacked_penalty_with_too_few_cards_takes_what_there_is_and_is_then_paid():
    match = draw2("r5", f"+4 {SPARE}", f"+4 {SPARE}", SPARE, stock="b1")
    steps = play(match, "play +4 r", "play +4 y", "draw")
    assert told(steps, None, Draw2PenaltyTaken) == [Draw2PenaltyTaken(seat=2, penalty=8)]
    assert sorted(match.view(2).hand) == ["+4", "b1", "r5", "y7", "y8", "y9"]
    assert match.legal_moves(0) == ["play y7", "play y8", "play y9"]


def test_with_both_piles_empty_a_seat_draws_nothing_and_play_goes_on():
    match = draw2("r5", SPARE, "r1 g1 g2", stock="")
    assert told(play(match, "draw"), 1, Drew) == [Drew(seat=0, count=0)]
    assert (match.legal_moves(0), match.view(0).drawn) == (["keep"], "")
    play(match, "keep")
    assert (sizes(match), match.legal_moves(1)) == ([3, 3], ["play r1"])


def test_when_nobody_can_play_or_draw_the_fewest_cards_win_after_2000_turns():
    match = draw2("r5", "g1 g2", SPARE, "b1 b2", stock="")
    for _ in range(1999):
        match.expire()
    assert match.outcome() is None
    match.expire()
    assert (match.outcome().winners, match.outcome().scores) == ((0, 2), (2, 3, 2))


def test_last_is_called_with_one_card_or_with_two_on_your_own_turn_and_only_once():
    match = draw2("r5", "r1 r2", "g1 g2", "b1", SPARE)
    assert ["last" in match.legal_moves(seat) for seat in range(4)] == [True, False, True, False]
    assert refusal(match, 1, "last") == "too_many_cards"
    play(match, "last")
    assert refusal(match, 0, "last") == "already_called"


def test_a_seat_that_called_before_playing_cannot_be_caught():
    match = draw2("r5", "r1 r2", SPARE)
    play(match, "last", "play r1")
    assert refusal(match, 1, "catch 0") == "nothing_to_catch"


def test_a_seat_facing_a_penalty_may_still_call():
    match = draw2("r5", f"r+2 {SPARE}", "g+2 g1")
    play(match, "play r+2")
    assert match.legal_moves(1) == ["play g+2", "draw", "last"]


def test_any_other_seat_catches_a_silent_seat_once_for_two_cards_and_the_clock_runs_on():
    match = draw2("r5", "r1 r2", SPARE, SPARE)
    play(match, "play r1")
    clock = match.clock()
    assert (match.legal_moves(0), match.legal_moves(2)) == (["last"], ["catch 0"])
    assert {refusal(match, 2, f"catch {seat}") for seat in (1, 2, 9)} == {"nothing_to_catch"}
    assert told(match.play(2, "catch 0"), None, Draw2Caught) == [Draw2Caught(seat=0, catcher=2)]
    assert (sizes(match), match.waiting_for(), match.clock()) == ([3, 3, 3], [1], clock)
    assert refusal(match, 1, "catch 0") == "nothing_to_catch"


def test_a_call_out_of_turn_beats_the_catch_and_the_clock_runs_on():
    match = draw2("r5", "r1 r2", SPARE)
    play(match, "play r1")
    clock = match.clock()
    match.play(0, "last")
    assert (refusal(match, 1, "catch 0"), match.clock()) == ("nothing_to_catch", clock)


def test_another_seats_call_does_not_save_a_silent_seat():
    match = draw2("r5", "r1 r2", "r3 r4")
    play(match, "play r1", "last", "catch 0")
    assert sizes(match) == [3, 2]


@pytest.mark.parametrize(("hand", "move"), [(f"r3 {SPARE}", "play r3"), (SPARE, "draw")])
def test_it_is_too_late_to_catch_once_a_card_is_played_or_drawn(hand, move):
    match = draw2("r5", "r1 r2", hand, SPARE)
    play(match, "play r1", move)
    assert refusal(match, 2, "catch 0") == "nothing_to_catch"


def test_a_seat_caught_on_its_own_turn_keeps_the_turn_and_its_clock():
    match = draw2("r5", "rskip g2", SPARE, stock="r1 b1")
    play(match, "play rskip")
    clock = match.clock()
    match.play(1, "catch 0")
    assert (match.legal_moves(0), match.clock()) == (["play r1"], clock)


def test_a_catch_leaves_a_penalty_standing():
    match = draw2("r5", "r+2 r2", SPARE)
    play(match, "play r+2", "catch 0", "draw")
    assert sizes(match) == [3, 5]


def test_a_call_lapses_when_the_seat_draws():
    match = draw2("r5", "g1", SPARE, stock="r1 b1 b2")
    play(match, "last", "draw", "play r1")
    assert "catch 0" in match.legal_moves(1)


@pytest.mark.parametrize("move", ["play r+2", "play +4 g"])
def test_the_last_card_wins_at_once_called_or_not(move):
    match = draw2("r5", move.split()[1], SPARE)
    play(match, move)
    assert (match.outcome().winners, match.outcome().scores) == ((0,), (0, 3))
    assert (match.view(None).last_deal.totals, match.view(None).penalty) == ([0, 3], 0)


@pytest.mark.parametrize(
    ("hand", "moves"),
    [
        ("wild r1 r2", ["play r1"]),
        ("g1 wild b1 b2", ["play wild b"]),
        ("r1 g1", ["last", "play r1"]),
        ("g1", ["draw", "last", "play r9"]),
    ],
)
def test_a_late_seat_has_its_whole_turn_played(hand, moves):
    assert [step.move for step in draw2("r5", hand, SPARE, stock="r9").expire()] == moves


def test_the_house_never_catches():
    match = draw2("r5", "r1 r2", SPARE, SPARE)
    play(match, "play r1")
    assert [match.default_move(seat) for seat in range(3)] == [None, "draw", None]


@pytest.mark.parametrize("seats", [2, 8])
def test_no_card_is_made_or_lost(seats):
    for seed in range(3):
        match = seeded("draw2", seats, seed)
        pack = cards_in(match)
        assert all(cards_in(match) == pack for _ in random_steps(match, random.Random(seed)))
