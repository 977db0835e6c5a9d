"""The checks that every built-in game passes, and ways to set up a position, for a plug-in's own tests.

    @pytest.mark.parametrize("case", cases("thirty", secrets=hands_and_stock), ids=str)
    @pytest.mark.parametrize("check", CHECKS)
    def test_it_passes_the_checks_of_every_game(check, case):
        check(case)

A game is named by its id, so a plug-in must be installed. A check fails with an AssertionError, under any test runner.
"""

from tapete_rules.testing.case import Case, cases, hands_and_stock, no_secrets
from tapete_rules.testing.checks import CHECKS, check_ending
from tapete_rules.testing.random_play import copy_of, positions, random_match, random_steps, seeded
from tapete_rules.testing.stacked import Stacked, dealt, play, refusal, told

__all__ = [
    "CHECKS",
    "Case",
    "Stacked",
    "cases",
    "check_ending",
    "copy_of",
    "dealt",
    "hands_and_stock",
    "no_secrets",
    "play",
    "positions",
    "random_match",
    "random_steps",
    "refusal",
    "seeded",
    "told",
]
