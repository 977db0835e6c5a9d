"""Worked examples of who gets which coins."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapete_log.payout import payout_of, refund_of
from tapete_rules import Chips, Outcome, Share
from tapete_rules.core.outcome import won_by
from tests.log.tables import opening


def paid(terms, outcome, left=()):
    payout = payout_of(terms, outcome, left)
    return payout.seats, payout.rake, payout.jackpot


def test_a_pair_splits_the_pot_less_the_rake():
    assert paid(opening(), won_by([0, 2], [])) == ([190, 0, 190, 0], 20, 0)


def test_rake_and_share_are_each_rounded_down_and_odd_coins_are_nobodys():
    # 4 x 33 = 132. The rake is 6.6 and the share 2.64, which leaves 124: 41 each, and 1 over.
    assert paid(opening("cinquillo", stake=33), won_by([0, 1, 3], [])) == ([41, 41, 0, 41], 6, 2)


def test_a_private_table_pays_rake_but_feeds_no_pool():
    assert paid(opening("cinquillo", private=True), won_by([1], [])) == ([0, 380, 0, 0], 20, 0)


@pytest.mark.parametrize(
    ("left", "seats"), [({0}, [0, 0, 380, 0]), ({0, 2}, [0] * 4), ({1}, [190, 0, 190, 0])]
)
def test_the_share_of_a_winner_who_left_goes_to_the_others_or_is_left_for_forfeits(left, seats):
    assert paid(opening(), won_by([0, 2], []), left) == (seats, 20, 0)


def test_bingo_is_staked_by_the_card_and_pays_three_prizes():
    # 7 cards at 100, less 35 and 14, leave 651: 97 for the line, 162 for two, and 390 for the card.
    prizes = (Share("line", 1500, (0, 1)), Share("double_line", 2500, (1,)), Share("bingo", 6000, (2,)))
    assert paid(opening("bingo90", (1, 2, 4)), Outcome((2,), (), prizes)) == ([48, 48 + 162, 390], 35, 14)


def test_a_banked_game_pays_chips_with_no_rake_even_to_a_seat_that_left():
    outcome = Outcome((0,), (), (Chips(0, 1300), Chips(1, 0), Chips(2, 450)))
    assert paid(opening("blackjack", (500, 500, 500), stake=10), outcome, {2}) == ([1300, 0, 450], 0, 0)


def test_an_unstaked_table_pays_nothing():
    assert paid(opening(stake=0), won_by([0, 2], [])) == ([0] * 4, 0, 0)
    assert paid(opening("blackjack", (500,), stake=0), Outcome((0,), (), (Chips(0, 900),))) == ([0], 0, 0)


def test_a_refund_is_what_was_put_up_or_the_chips_that_stand():
    assert refund_of(opening("bingo90", (1, 4)), {}).seats == [100, 400]
    assert refund_of(opening("blackjack", (500, 700), stake=10), {0: 0}).seats == [0, 700]


@given(
    stake=st.integers(1, 10**12),
    rake=st.integers(0, 5000),
    share=st.integers(0, 5000),
    winners=st.sets(st.integers(0, 3), min_size=1),
)
def test_a_pot_is_paid_out_but_for_the_coins_that_do_not_divide(stake, rake, share, winners):
    seats, raked, shared = paid(
        opening("cinquillo", stake=stake, rake=rake, jackpot_share=share), won_by(winners, [])
    )
    assert 0 <= 4 * stake - sum(seats) - raked - shared < len(winners)
