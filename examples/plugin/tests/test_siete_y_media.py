import pytest

from tapete_rules.testing import CHECKS, cases, dealt, hands_and_stock, play, refusal

GAME = "siete-y-media"


@pytest.mark.parametrize("case", cases(GAME, secrets=hands_and_stock), ids=str)
@pytest.mark.parametrize("check", CHECKS)
def test_it_passes_the_checks_of_every_game(check, case):
    check(case)


def test_seven_and_a_half_must_stand_and_scores_two():
    match = dealt(GAME, "7o", "7c", then="12e", deals=1)
    play(match, "hit")
    assert refusal(match, 0, "hit") == "at_the_limit"
    play(match, "stand", "stand")
    assert (match.outcome().winners, match.outcome().scores) == ((0,), (2, 0))


def test_a_bust_hand_loses_to_a_half():
    match = dealt(GAME, "7o", "10c", then="1e", deals=1)
    play(match, "hit")
    assert match.waiting_for() == [1]
    play(match, "stand")
    assert match.outcome().scores == (0, 1)


def test_equal_hands_both_score_and_share_the_pot():
    match = dealt(GAME, "6o", "4c", "5b", then="2e", deals=1)
    play(match, "stand", "hit", "stand", "stand")
    assert (match.outcome().winners, match.outcome().scores) == ((0, 1), (1, 1, 0))


def test_if_all_go_bust_nobody_scores_and_the_deal_passes_on():
    match = dealt(GAME, "7o", "7c", then="7e 7b", deals=2)
    play(match, "hit", "hit")
    assert (list(match.view(None).scores), match.waiting_for()) == ([0, 0], [1])
