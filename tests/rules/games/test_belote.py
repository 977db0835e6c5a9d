from itertools import pairwise

import pytest

from tapete.games.v1.belote_pb2 import BeloteAnnounced, BeloteRebelote
from tapete.games.v1.tricks_pb2 import TrickWon
from tapete_rules.testing import dealt, play, refusal, told
from tests.rules.families.tricks.positions import (
    choices,
    facing,
    lines,
    objection,
    points_by_code,
    position,
    random_deals,
    scores,
    trick_winner,
)
from tests.rules.positions import play_cards

FIRST_TRICK = (0, 0, 0, 0)


def bidding():
    return dealt(
        "belote", "7c 8c 9c 10c jc", "7d 8d 9d 10d jd", "7h 8h 9h 10h jh", "7s 8s 9s 10s js", then="ah"
    )


def belote(*hands, **details):
    return position("belote", *hands, trump="h", **details)


def last_trick(*, held=0, tricks=(4, 3, 0, 0), **details):
    """Seat 0, the taker, wins it for 11 and 10."""
    match = belote("ac", "7c", "8c", "9c", tricks=tricks, **details)
    match.held = held
    play_cards(match, "ac 7c 8c 9c")
    return match


def last_tricks_with_belote(points):
    """Seat 0, the taker, wins both for 7 and 10, with its belote."""
    match = belote("kh qh", "7c 7d", "8c 8d", "9c 9d", tricks=(3, 3, 0, 0), points=points)
    play_cards(match, "kh 7c 8c 9c qh 7d 8d 9d")
    return match


def test_each_seat_gets_five_cards_and_one_is_offered():
    match = bidding()
    view = match.view(None)
    assert (list(view.hand_sizes), view.face_up, view.trump, view.bidding_round) == ([5] * 4, "ah", "", 1)
    assert not view.HasField("taker")
    assert match.legal_moves(0) == ["take", "pass"]
    assert objection(match, "take c") == "must_not_name_suit"
    assert objection(match, "play 7c") == objection(match, "announce") == "not_now"
    assert refusal(match, 1, "take") == "not_your_turn"


def test_the_taker_gets_the_face_up_card_and_the_seat_after_the_dealer_leads():
    match = bidding()
    play(match, "pass", "take")
    view = match.view(1)
    assert (view.trump, view.taker, view.bidding_round, list(view.hand_sizes)) == ("h", 1, 0, [8] * 4)
    assert "ah" in view.hand
    assert match.waiting_for() == [0]
    assert objection(match, "pass") == "not_now"


def test_in_the_second_round_a_seat_names_another_suit_and_still_gets_the_card():
    match = bidding()
    play(match, *["pass"] * 4)
    assert match.legal_moves(0) == ["take c", "take d", "take s", "pass"]
    assert objection(match, "take h") == objection(match, "take") == "must_name_another_suit"
    play(match, "take c")
    assert (match.view(0).trump, "ah" in match.view(0).hand) == ("c", True)


def test_after_eight_passes_the_next_dealer_deals():
    match = bidding()
    play(match, *["pass"] * 8)
    view = match.view(None)
    assert (view.deal, view.dealer, view.bidding_round, view.passes, scores(match)) == (2, 0, 1, 0, [0] * 4)
    assert match.waiting_for() == [1]


@pytest.mark.parametrize(("points", "winners"), [((0, 0), (0, 1, 2, 3)), ((100, 41), (0, 2))])
def test_seats_that_always_pass_stop_after_fifty_deals_and_the_best_standing_wins(points, winners):
    match = last_trick(points=points) if any(points) else bidding()
    while not match.outcome():
        assert [step.move for step in match.expire()] == ["pass"]
    assert (match.view(None).deal, match.outcome().winners) == (50, winners)


@pytest.mark.parametrize(("suit", "order"), [("h", "j 9 a 10 k q 8 7"), ("c", "a 10 k q j 9 8 7")])
def test_how_trumps_and_other_suits_rank(suit, order):
    for high, low in pairwise(order.split()):
        assert trick_winner("belote", f"{low}{suit} {high}{suit} ad as", trump="h") == 1


@pytest.mark.parametrize(
    ("rank", "as_trump", "plain"),
    [("j", 20, 2), ("9", 14, 0), ("a", 11, 11), ("10", 10, 10), ("k", 4, 4), ("q", 3, 3), ("8", 0, 0)],
)
def test_what_a_card_is_worth(rank, as_trump, plain):
    for card, worth in ((f"{rank}h", as_trump), (f"{rank}c", plain)):
        (won,) = told(play_cards(belote(card, "7d", "8d", "7s"), f"{card} 7d 8d 7s"), None, TrickWon)
        assert won.points == worth


@pytest.mark.parametrize(
    ("trick", "hand", "allowed", "code"),
    [
        pytest.param("ah", "9h jh 10h", "9h jh", "must_overtrump", id="beats a trump lead"),
        pytest.param("ah 7h", "9h 8h", "9h", "must_overtrump", id="beats its partner's trump lead"),
        pytest.param("jh", "9h 7h ac", "9h 7h", "must_follow_suit", id="plays any trump if it cannot beat"),
        pytest.param("kc", "ac 7c 7h", "ac 7c", "must_follow_suit", id="follows a plain suit high or low"),
        pytest.param("kc", "7h jh as", "7h jh", "must_trump", id="trumps when it cannot follow"),
        pytest.param("ac 7c", "7h as", "7h", "must_trump", id="trumps its partner's ace"),
        pytest.param("kc ah", "9h as 7h", "9h", "must_overtrump", id="overtrumps"),
        pytest.param("kc ah 7c", "9h as", "9h", "must_overtrump", id="overtrumps its partner"),
    ],
)
def test_a_seat(trick, hand, allowed, code):
    match = facing("belote", trump="h", trick=trick, hand=hand)
    assert (choices(match), objection(match, f"play {hand.split()[-1]}")) == (allowed, code)


@pytest.mark.parametrize(("trick", "hand"), [("jh", "ac 7s"), ("kc", "ad 7s"), ("kc jh", "7h as")])
def test_a_seat_with_no_card_of_the_suit_and_no_winning_trump_plays_anything(trick, hand):
    assert choices(facing("belote", trump="h", trick=trick, hand=hand)) == hand


@pytest.mark.parametrize(
    ("trick", "hand", "allowed"),
    [
        pytest.param("ac 7c", "7h as", "7h as", id="need not trump its partner"),
        pytest.param("kc ah 7c", "9h as", "9h as", id="need not overtrump its partner"),
        pytest.param("ac 7c", "8c as", "8c", id="still follows suit"),
        pytest.param("7c ac", "7h as", "7h", id="still trumps an opponent"),
        pytest.param("ah 7h", "9h 8h", "9h", id="still beats its partner's trump lead"),
    ],
)
def test_with_partner_exempt_a_seat(trick, hand, allowed):
    assert choices(facing("belote", trump="h", trick=trick, hand=hand, partner_exempt=True)) == allowed


def test_both_pairs_announce_each_on_its_turn_and_both_score():
    match = belote("7c 8c 9c", "jc jd jh js", "7d", tricks=FIRST_TRICK)
    assert refusal(match, 1, "announce") == "not_your_turn"
    (announced,) = told(play(match, "announce"), 1, BeloteAnnounced)
    assert [list(shown.cards) for shown in announced.combinations] == [["7c", "8c", "9c"]]
    assert objection(match, "announce") == "already_announced"
    play(match, "play 7c", "announce", "play jc")
    assert objection(match, "announce") == "nothing_to_announce"
    assert (list(match.view(None).deal_points), scores(match)) == ([20, 200, 20, 200], [0] * 4)


def test_it_is_too_late_to_announce_after_the_first_card():
    assert objection(belote("7c 8c 9c"), "announce") == "too_late_to_announce"


def test_a_late_seat_announces_and_then_plays():
    assert [step.move for step in belote("7c 8c 9c", tricks=FIRST_TRICK).expire()] == ["announce", "play 7c"]


@pytest.mark.parametrize(("first", "second"), [("kh", "qh"), ("qh", "kh")])
def test_belote_scores_with_its_second_card_though_both_were_in_a_sequence(first, second):
    match = belote("qh kh ah", "7c 7d", "8c 8d", "9c 9d", tricks=FIRST_TRICK)
    play(match, "announce")
    assert told(play_cards(match, f"{first} 7c 8c 9c"), None, BeloteRebelote) == []
    before = match.view(None).deal_points[0]
    assert told(play_cards(match, second), None, BeloteRebelote) == [BeloteRebelote(seat=0, points=20)]
    assert match.view(None).deal_points[0] == before + 20


@pytest.mark.parametrize(
    ("hands", "cards"),
    [(("kh", "7c", "qh", "9c"), "kh 7c qh"), (("ks qs", "7c 7d", "8c 8d", "9c 9d"), "ks 7c 8c 9c qs")],
)
def test_there_is_no_belote_between_partners_or_outside_trumps(hands, cards):
    assert told(play_cards(belote(*hands), cards), None, BeloteRebelote) == []


def test_takers_ahead_leave_each_pair_its_own():
    match = last_trick(points=(61, 80))
    assert (lines(match, 0), lines(match, 1)) == ({"cards": 72, "last_trick": 10}, {"cards": 80})


def test_takers_behind_lose_everything_to_the_defenders():
    match = last_trick(points=(59, 82))
    assert scores(match) == [0, 162, 0, 162]
    assert (lines(match, 0)["contract_failed"], lines(match, 1)["contract_defeated"]) == (-80, 80)


@pytest.mark.parametrize(
    ("points", "totals", "held"),
    [
        pytest.param((55, 90), [92, 90], 0, id="can put them ahead"),
        pytest.param((53, 92), [20, 162], 0, id="is kept when they are behind"),
        pytest.param((54, 91), [20, 91], 71, id="is kept when they are level"),
    ],
)
def test_the_takers_belote(points, totals, held):
    match = last_tricks_with_belote(points)
    assert (scores(match)[:2], match.view(None).held) == (totals, held)


def test_the_takers_announcement_counts_in_the_comparison_and_is_lost_with_the_rest():
    match = belote("7c 8c 9c", "jc jd jh js", "7d", "8d", tricks=FIRST_TRICK)
    play(match, "announce", "play 7c", "announce")
    match.deal.hands[0].clear()
    match.deal.hands[1][:] = ["jc"]
    match.tally.add("cards", (0, 2), 150)
    match.tricks_won[0] = 7
    play_cards(match, "jc 7d 8d")
    assert scores(match)[:2] == [0, 162 + 20 + 200]


def test_when_level_the_takers_points_are_held_and_add_up():
    match = last_trick(points=(60, 81), held=91)
    assert (scores(match), match.view(None).held) == ([0, 81, 0, 81], 172)
    play(match, *["pass"] * 8)
    assert match.view(None).held == 172


@pytest.mark.parametrize(("points", "totals"), [((61, 80), [82 + 81, 80]), ((59, 82), [0, 162 + 81])])
def test_held_points_go_to_the_pair_that_next_wins_a_deal(points, totals):
    match = last_trick(points=points, held=81)
    assert (scores(match)[:2], match.view(None).held) == (totals, 0)


def test_all_eight_tricks_make_252():
    assert scores(last_trick(points=(141, 0), tricks=(4, 0, 3, 0)))[:2] == [252, 0]


def test_one_trick_with_no_points_in_it_saves_a_capot():
    assert scores(last_trick(points=(141, 0), tricks=(4, 1, 2, 0)))[:2] == [162, 0]


def test_the_defenders_can_make_a_capot():
    match = belote("7c", "ac", "8c", "9c", leader=1, tricks=(0, 7, 0, 0), points=(0, 141))
    play_cards(match, "ac 8c 9c 7c")
    assert scores(match)[:2] == [0, 252]


@pytest.mark.parametrize(
    ("totals", "winners"),
    [
        pytest.param((418, 0), None, id="500 plays on"),
        pytest.param((419, 0), (0, 2), id="501 wins"),
        pytest.param((419, 422), (1, 3), id="of two past 501 the higher wins"),
        pytest.param((419, 421), None, id="two level play on"),
    ],
)
def test_when_a_deal_ends(totals, winners):
    outcome = last_trick(totals=totals, points=(61, 80)).outcome()
    assert (outcome and outcome.winners) == winners


def test_a_deal_holds_162_points_or_252_with_all_eight_tricks():
    deals = [points_by_code(deal.lines) for deal in random_deals("belote", 30)]
    assert {deal["cards"] + deal["last_trick"] + deal.get("capot", 0) for deal in deals} == {162, 252}
