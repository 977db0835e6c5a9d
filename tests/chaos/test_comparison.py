"""Judging the honest players' moves with and without the pests, on made-up times."""

from collections import Counter

import pytest

from chaos.pests.comparison import Comparison
from chaos.pests.kinds import KINDS


def windows(pairs=4, done=KINDS):
    """In each 20 s: 5 without the pests, 5 with them, and 10 that belong to neither."""
    starts = range(0, 20 * pairs, 20)
    return Comparison(
        [(at, at + 5) for at in starts], [(at + 5, at + 10) for at in starts], Counter(list(done))
    )


def moves(slow, seconds, each=1000):
    """Of 10 ms, but for the first few with the pests, and for many that are in no window."""
    return [(1, 0.01)] * each + [(6, seconds)] * slow + [(26, 0.01)] * (each - slow) + [(15, 9.0)] * 500


def test_a_move_counts_in_the_window_in_which_it_was_sent():
    assert windows().figures(moves(11, 30.0)) == {
        "moves_without_pests": 1000,
        "move_p50_ms_without_pests": 10,
        "move_p99_ms_without_pests": 10,
        "moves_with_pests": 1000,
        "move_p50_ms_with_pests": 10,
        "move_p99_ms_with_pests": 30_000,
    }


@pytest.mark.parametrize(("slow", "seconds", "problems"), [(11, 0.02, 0), (11, 0.021, 1), (10, 5.0, 0)])
def test_the_p99_may_double_and_no_more(slow, seconds, problems):
    assert len(list(windows().problems(moves(slow, seconds)))) == problems


def test_too_few_moves_are_no_pass():
    (problem,) = windows().problems(moves(0, 0, each=499))
    assert problem.startswith("499 moves are too few")


def test_a_pest_that_did_nothing_is_no_pass():
    (problem,) = windows(done=KINDS.keys() - {"reattach"}).problems(moves(0, 0))
    assert "`reattach`" in problem


def test_a_short_run_is_not_judged_on_time():
    assert list(windows(pairs=3).problems(moves(500, 5.0))) == []
