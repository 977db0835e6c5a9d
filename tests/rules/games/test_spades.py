import pytest

from tapete.games.v1.spades_pb2 import SpadesBid
from tapete_rules.pieces.cards import FRENCH
from tapete_rules.testing import dealt, play, refusal
from tests.rules.families.tricks.positions import (
    choices,
    facing,
    lines,
    objection,
    position,
    scores,
    trick_winner,
)
from tests.rules.positions import play_cards


def bidding():
    """Seat 0 has the spades, 1 the hearts, 2 the diamonds and 3 the clubs."""
    return dealt("spades", *(" ".join(FRENCH[start : start + 13]) for start in (39, 26, 13, 0)))


def scored(bids, tricks, *, bags=0, deal=None, **details):
    """A deal that ends with these tricks. Seat 0's pair carried `bags` into it."""
    last = next(seat for seat in range(4) if tricks[seat])
    before = [count - (seat == last) for seat, count in enumerate(tricks)]
    cards = ["ac", "2c", "3c", "4c"]
    match = position(
        "spades", *cards[-last:], *cards[:-last], leader=last, tricks=before, bids=bids, **details
    )
    match.bags[0], match.deal.number = bags, deal or match.deal.number
    play_cards(match, " ".join(cards))
    return match


def test_each_seat_gets_thirteen_cards_and_bids_in_turn():
    match = bidding()
    assert (list(match.view(None).hand_sizes), match.view(None).trump) == ([13] * 4, "s")
    assert match.legal_moves(0) == [f"bid {tricks}" for tricks in range(14)]
    assert (refusal(match, 1, "bid 3"), objection(match, "play as")) == ("not_your_turn", "not_now")
    assert objection(match, "bid 14") == "bid_too_high"
    play(match, "bid 4")
    assert (list(match.view(None).bids), match.waiting_for()) == ([SpadesBid(seat=0, tricks=4)], [1])


def test_no_bid_takes_a_pair_past_thirteen_whatever_the_others_bid():
    match = bidding()
    play(match, "bid 9", "bid 12")
    assert (match.legal_moves(2)[-1], objection(match, "bid 5")) == ("bid 4", "bid_too_high")


def test_a_grand_slams_partner_is_nil():
    match = bidding()
    play(match, "bid 13", "bid 1")
    assert (match.legal_moves(2), match.default_move(2)) == (["bid 0"], "bid 0")


def test_the_holder_of_the_two_of_clubs_leads_any_card():
    match = bidding()
    play(match, *["bid 3"] * 4)
    assert (match.waiting_for(), len(match.legal_moves(3))) == ([3], 13)
    assert objection(match, "bid 3") == "not_now"


def test_a_seat_follows_suit_if_it_can_and_otherwise_need_not_trump():
    match = facing("spades", trick="9d", hand="2d ad as")
    assert (choices(match), objection(match, "play as")) == ("2d ad", "must_follow_suit")
    assert choices(facing("spades", trick="9d", hand="2c as", tricks=(0, 0, 0, 0))) == "2c as"


@pytest.mark.parametrize(("cards", "winner"), [("kd ad ah 2d", 1), ("ad kd 2s ah", 2), ("ad 3s 2s 4s", 3)])
def test_the_highest_spade_wins_or_else_the_highest_of_the_suit_led(cards, winner):
    assert trick_winner("spades", cards) == winner


def test_a_spade_is_not_led_until_one_has_been_played_on_another_suit():
    match = position("spades", "ad as", "2s 3s 2h", "2d", "3d")
    assert (choices(match), objection(match, "play as")) == ("ad", "spades_not_broken")
    play_cards(match, "ad 2s 2d 3d")
    assert choices(match) == "3s 2h"


def test_a_seat_with_only_spades_leads_one_but_does_not_break_them():
    match = position("spades", "2s 3s", "as ks 2h", "4s", "5s")
    play_cards(match, "2s as 4s 5s")
    assert choices(match) == "2h"


def test_spades_must_be_broken_again_in_each_deal():
    match = position("spades", "ad", "2s", "2d", "3d")
    play_cards(match, "ad 2s 2d 3d")
    assert (match.view(None).deal, match.view(None).spades_broken) == (2, False)


def test_scores_stand_still_during_a_deal():
    match = position("spades", "ad 2h", "2d", "3d", "4d", bids=(0, 3, 3, 3))
    play_cards(match, "ad 2d 3d 4d")
    assert scores(match) == [0] * 4


@pytest.mark.parametrize(
    ("bids", "tricks", "expected"),
    [
        pytest.param((3, 4), (1, 6), {"bid_made": 70}, id="the sum is made between the partners"),
        pytest.param((3, 4), (4, 4), {"bid_made": 70, "bags": 1}, id="a trick over is a bag"),
        pytest.param((3, 4), (3, 3), {"bid_failed": -70}, id="a trick short loses the whole bid"),
        pytest.param((0, 4), (0, 4), {"bid_made": 40, "nil_made": 100}, id="nil comes on top"),
        pytest.param((0, 4), (0, 3), {"bid_failed": -40, "nil_made": 100}, id="nil stands alone"),
        pytest.param(
            (0, 4), (2, 3), {"bid_made": 40, "bags": 1, "nil_failed": -100}, id="a failed nil's tricks count"
        ),
        pytest.param(
            (0, 0),
            (0, 1),
            {"bid_made": 0, "bags": 1, "nil_made": 100, "nil_failed": -100},
            id="two nils are judged apart",
        ),
        pytest.param(
            (13, 0), (13, 0), {"bid_made": 130, "grand_slam_made": 200, "nil_made": 100}, id="a grand slam"
        ),
        pytest.param(
            (13, 0),
            (12, 1),
            {"bid_made": 130, "grand_slam_failed": -200, "nil_failed": -100},
            id="the partner's trick spoils a grand slam",
        ),
        pytest.param(
            (13, 0),
            (12, 0),
            {"bid_failed": -130, "grand_slam_failed": -200, "nil_made": 100},
            id="an opponent's trick spoils the bid too",
        ),
        pytest.param((6, 7), (13, 0), {"bid_made": 130}, id="thirteen between two is no grand slam"),
    ],
)
def test_in_scoring(bids, tricks, expected):
    match = scored((bids[0], 1, bids[1], 1), (tricks[0], 13 - sum(tricks), tricks[1], 0))
    assert lines(match, 0) == lines(match, 2) == expected


@pytest.mark.parametrize(
    ("carried", "tricks", "points", "left"),
    [(7, 4, 22, 9), (7, 5, 23 - 100, 0), (7, 7, 25 - 100, 2), (9, 13, 31 - 200, 0), (9, 1, -20, 9)],
)
def test_every_tenth_bag_costs_100_and_the_next_is_the_first_again(carried, tricks, points, left):
    match = scored((1, 6, 1, 6), (tricks, 13 - tricks, 0, 0), bags=carried)
    assert (scores(match)[0], list(match.view(None).bags)) == (points, [left, 0, left, 0])


@pytest.mark.parametrize(
    ("totals", "winners"),
    [
        pytest.param((429, 0), None, id="499 plays on"),
        pytest.param((430, 0), (0, 2), id="500 wins"),
        pytest.param((430, 441), (1, 3), id="of two past 500 the higher wins"),
        pytest.param((430, 440), None, id="two level play on"),
    ],
)
def test_when_a_deal_ends(totals, winners):
    outcome = scored((3, 3, 4, 3), (3, 3, 4, 3), totals=totals).outcome()
    assert (outcome and outcome.winners) == winners


def test_after_fifty_deals_the_higher_pair_wins():
    assert scored((3, 3, 4, 3), (3, 3, 4, 3), totals=(-900, -800), deal=50).outcome().winners == (1, 3)


@pytest.mark.parametrize(("hand", "bid"), [("ac kc ah 2s", 3), ("2c 3c", 1)])
def test_a_late_seat_bids_its_aces_and_kings_and_never_nil_by_choice(hand, bid):
    assert position("spades", hand, bids=()).default_move(0) == f"bid {bid}"
