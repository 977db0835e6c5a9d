from itertools import pairwise

import pytest

from tapete_rules.families.mus.hands import Round, holding, ranks_of


def held(round_, ranks, traditional=False):
    cards = [rank + suit for rank, suit in zip(ranks.split(), "oceb", strict=True)]
    return holding(Round(round_), ranks_of(cards, traditional), traditional)


@pytest.mark.parametrize(
    ("round_", "traditional", "best_first"),
    [
        ("big", False, "12 12 1 1, 12 11 11 11, 12 4 2 1, 12 4 1 1, 11 11 11 11, 10 1 1 1, 7 7 7 7, 3 3 3 3"),
        ("big", True, "3 3 3 4, 12 12 12 2, 3 1 1 1, 11 11 11 11"),
        ("small", False, "1 1 12 12, 1 2 2 2, 1 4 5 6, 1 4 5 7, 2 2 2 2, 3 3 3 3, 4 4 4 4"),
        ("small", True, "2 2 2 4, 1 1 1 11, 1 1 1 3, 4 4 4 4"),
        ("pairs", False, "12 12 12 12, 12 12 2 2, 12 12 1 1, 11 11 11 11, 11 11 10 10, 1 1 1 1, 12 12 12 1"),
        ("pairs", False, "12 12 12 1, 7 7 7 1, 12 1 1 1, 12 12 2 1, 12 7 7 1, 12 11 6 6, 12 11 10 7"),
        ("pairs", True, "12 3 1 2, 3 3 12 4, 3 12 4 5, 11 11 4 5, 1 2 4 5"),
        ("game", False, "12 11 10 10, 12 11 10 7, 12 11 10 3, 12 11 10 2, 12 11 10 1, 12 11 5 5"),
        ("game", True, "3 3 3 2, 12 12 7 5, 3 3 3 3, 3 3 3 7, 3 3 3 6, 3 3 3 5, 3 3 3 4, 3 3 7 6, 3 3 5 5"),
        ("point", False, "12 11 5 5, 12 11 5 4, 7 7 7 7, 1 1 1 1"),
    ],
)
def test_hands_rank_in_this_order(round_, traditional, best_first):
    for better, worse in pairwise(best_first.split(", ")):
        assert held(round_, better, traditional).strength > held(round_, worse, traditional).strength


def test_odd_cards_do_not_break_a_tie_in_pairs():
    assert held("pairs", "7 7 12 11") == held("pairs", "7 7 2 1")


@pytest.mark.parametrize(
    ("round_", "ranks", "worth", "traditional_worth"),
    [
        ("pairs", "7 7 4 4", 3, 3),
        ("pairs", "7 7 7 7", 3, 3),
        ("pairs", "7 7 7 4", 2, 2),
        ("pairs", "7 7 5 4", 1, 1),
        ("pairs", "12 11 10 4", 0, 0),
        ("pairs", "12 3 2 1", 0, 3),
        ("game", "12 11 10 1", 3, 3),
        ("game", "12 11 7 5", 2, 2),
        ("game", "12 11 7 6", 1, 2),
        ("game", "12 11 10 10", 1, 2),
        ("game", "12 11 10 2", 2, 3),
        ("game", "12 11 6 4", 0, 0),
        ("game", "3 3 3 4", 0, 2),
    ],
)
def test_what_a_holding_is_worth(round_, ranks, worth, traditional_worth):
    assert (held(round_, ranks).worth, held(round_, ranks, True).worth) == (worth, traditional_worth)
