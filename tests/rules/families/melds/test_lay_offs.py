import random

import pytest

from tapete_rules.families.melds.lay_offs import best_lay_offs
from tapete_rules.families.melds.solver import Solver
from tapete_rules.games.chinchon import MELDING
from tests.rules.families.melds.brute_force import CHINCHON, less


def laid(cards, *melds):
    lay_offs = best_lay_offs(MELDING, cards.split(), [MELDING.lay_out(meld.split()) for meld in melds])
    return [" ".join(lay_off.extended.cards) for lay_off in lay_offs]


def test_lay_offs_chain_at_both_ends():
    assert laid("10c 3c 7c 2c", "4c 5c 6c") == ["2c 3c 4c 5c 6c 7c 10c"]


def test_a_card_that_fits_two_melds_goes_where_it_opens_a_chain():
    assert laid("7c 10c", "7o 7e 7b", "4c 5c 6c") == ["4c 5c 6c 7c 10c"]


@pytest.mark.parametrize(
    ("card", "extended"),
    [("3c", "3c 1o 5c 6c"), ("4c", "4c 5c 6c 1o"), ("7c", "1o 5c 6c 7c"), ("10c", "5c 6c 1o 10c")],
)
def test_a_shown_wild_card_stands_for_whichever_card_helps(card, extended):
    assert laid(card, "5c 6c 1o") == [extended]


def test_a_shown_wild_card_never_gives_up_its_place():
    assert laid("6c", "5c 1o 7c") == []
    assert laid("4c 7c", "5c 6c 1o") == ["1o 5c 6c 7c"]
    assert laid("3c 10c", "5c 6c 1o") == ["5c 6c 1o 10c"]


def test_a_seats_own_wild_card_bridges_a_gap():
    assert laid("10c 1o", "4c 5c 6c") == ["4c 5c 6c 1o 10c"]


def test_a_set_takes_no_fifth_card():
    assert laid("5o 5b", "5c 5e 1o") == ["5c 5e 1o 5o"]
    assert laid("1o", "5o 5c 5e 5b") == []


def test_a_run_does_not_go_round_from_the_king_to_the_ace():
    assert laid("1c", "10c 11c 12c") == []


def test_lay_offs_agree_with_brute_force():
    rng, chains = random.Random(0), 0
    for _ in range(1500):
        cards = CHINCHON.crowded(rng, 12)
        melds, held = Solver(MELDING, cards[:8]).best().melds, cards[8:]
        lay_offs = best_lay_offs(MELDING, held, melds)
        left = less(held, [card for lay_off in lay_offs for card in lay_off.cards])
        assert CHINCHON.points(left) == CHINCHON.least_after_lay_offs(held, [meld.cards for meld in melds]), (
            cards
        )
        assert all(CHINCHON.can_take(melds[lay_off.meld].cards, lay_off.cards) for lay_off in lay_offs)
        chains += any(len(lay_off.cards) > 1 for lay_off in lay_offs)
    assert chains > 100
