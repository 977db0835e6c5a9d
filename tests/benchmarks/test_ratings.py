"""The simulation of ratings, on one short league."""

import pytest

from benchmarks.ratings import PLAYERS, leagues, rank_correlation


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([3, 50, 51], 1),
        ([9, 5, 1], -1),
        ([1, 3, 2, 4], 0.8),  # 1 - 6 * 2 / (4 * 15)
        ([1, 1, 2, 2], 4 / 20**0.5),  # the ranks 0.5, 0.5, 2.5 and 2.5
        ([7, 7, 7], 0),
    ],
)
def test_rank_correlation_is_spearmans(values, expected):
    assert rank_correlation(values) == pytest.approx(expected)


def test_ratings_order_the_bots_better_than_chance_and_a_seed_repeats():
    early, late = leagues("brisca", 2, "a test", [2, 30])
    # Of twelve players in a random order, one order in 200 reaches 0.727.
    assert PLAYERS == 12
    assert rank_correlation(late.points) > 0.727
    assert list(leagues("brisca", 2, "a test", [2])) == [early]
