import pytest

from tapete_rules import GAMES
from tapete_rules.testing import dealt, play, refusal, seeded
from tests.rules.families.melds.closing import about_to_close, closed, melds_of, score_lines, throw_back

LOW_CARD = "4c 5c 6c 2o 2e 2b 3b"
ALL_MELDED = "3c 4c 5c 6c 2o 2e 2b"
JUNK = "1e 3o 5e 7b 10o 11b 12e"  # 46 points, and nothing to lay off on either of those


def close(*hands, game="chinchon", **position):
    return closed(game, *hands, card="12o", **position)


def shown(match, seat):
    return next(hand for hand in match.view(None).last_showdown.hands if hand.seat == seat)


def test_two_to_four_seats_get_seven_cards_each_and_one_is_turned_up():
    table = seeded("chinchon", 3, 0).view(None).table
    assert GAMES["chinchon"].seats == (2, 3, 4)
    assert (list(table.hand_sizes), table.discards, table.stock) == ([7, 7, 7], 1, 18)


@pytest.mark.parametrize(
    ("hand", "melds", "points"),
    [
        pytest.param("5o 5c 5e 2b 3c 7b 11o", ["5o 5c 5e"], 22, id="three of a rank"),
        pytest.param("5o 5c 5e 5b 3c 7e 11o", ["5o 5c 5e 5b"], 20, id="four of a rank"),
        pytest.param(
            "5o 5c 5e 5b 1o 2e 11o", ["5o 5c 5e 5b"], 13, id="never five, and the wild card counts 1"
        ),
        pytest.param("6c 7c 10c 2b 3o 4e 12o", ["6c 7c 10c"], 19, id="7 adjoins 10"),
        pytest.param("1c 2c 3c 5b 6o 7e 12o", ["1c 2c 3c"], 28, id="an ace is low"),
        pytest.param("11c 12c 1c 2b 3o 4e 5o", [], 35, id="and never high, and figures count 10"),
        pytest.param("4c 5e 6c 1b 2o 10e 12o", [], 38, id="a run needs one suit"),
        pytest.param("4c 1o 6c 2b 3o 7e 12o", ["4c 1o 6c"], 22, id="the wild card in a run"),
        pytest.param("4c 5c 1o 12e 12b 2o 7e", ["12e 12b 1o"], 18, id="the wild card where it saves most"),
    ],
)
def test_what_melds_and_what_the_rest_counts(hand, melds, points):
    best = dealt("chinchon", hand, "1e 4o 3e 3b 4b 6b 6e").view(0).best_melds
    assert (melds_of(best), best.points) == (melds, points)


def test_nobody_closes_until_the_first_seats_second_turn():
    match = dealt("chinchon", ALL_MELDED, JUNK, "4b 5b 6b 10c 11c 12c 7c", then="1c 12o 11o 10e 11e")
    throw_back(match, 2)
    play(match, "draw stock")
    assert refusal(match, 2, "close 10e") == "too_early_to_close"
    play(match, "discard 10e", "draw stock")
    assert "close 11e" in match.legal_moves(0)


def test_with_a_seat_out_the_first_round_is_shorter():
    match = close(ALL_MELDED, JUNK, "4b 5b 6b 10c 11c 12c 7c", scores=[0, 10, 0])
    match.play(1, "quit")
    throw_back(match, 1)
    assert not match.view(0).closing_allowed
    throw_back(match, 1)
    assert match.view(0).closing_allowed


@pytest.mark.parametrize("run", ["2c 3c 4c 5c 6c 7c 10c", "1o 2o 3o 4o 5o 6o 7o"])
def test_a_natural_run_of_seven_wins_the_match_whatever_the_totals(run):
    match = close(run, "1e 2e 3e 4b 5b 6b 1b", scores=[50, 0])
    assert (match.outcome().winners, match.outcome().scores) == ((0,), (50, 1))


@pytest.mark.parametrize("run", ["2c 3c 4c 1o 6c 7c 10c", "1o 3o 4o 5o 6o 7o 10o"])
def test_a_run_of_seven_with_the_wild_card_scores_minus_25_and_nobody_lays_off(run):
    match = close(run, "1e 2e 3e 4b 11o 11c 1b")
    assert (match.outcome(), score_lines(match)) == (
        None,
        [(0, "chinchon_with_wild", -25), (1, "unmelded", 25)],
    )


def test_all_seven_melded_scores_minus_10_and_nobody_lays_off():
    match = close(ALL_MELDED, "7c 2c 1e 3o 5e 7b 11b")
    assert score_lines(match) == [(0, "all_melded", -10), (1, "unmelded", 35)]


@pytest.mark.parametrize(("spare", "points"), [("1b", 1), ("2b", 2), ("3b", 3)])
def test_six_melded_and_a_low_card_scores_that_card(spare, points):
    assert close(f"4c 5c 6c 7o 7e 7c {spare}", "1e 3o 5e 6b 10o 11b 12e").elimination.scores == [points, 45]


@pytest.mark.parametrize("hand", ["4c 5c 6c 2o 2e 2b 4b", "3c 4c 5c 6c 7c 1b 2e"])
def test_a_spare_four_or_two_low_cards_do_not_close(hand):
    assert refusal(about_to_close("chinchon", hand, JUNK, card="12o"), 0, "close 12o") == "must_meld_to_close"


def test_a_closer_scores_its_spare_card_even_if_melding_only_five_would_leave_less():
    match = close("3c 1o 5c 6c 7c 1e 1b", "2o 3e 5e 6b 10o 11b 12e")
    assert match.elimination.scores[0] == 3
    assert melds_of(shown(match, 0).hand) == ["1e 1b 1o", "5c 6c 7c"]


def test_the_best_closing_applies():
    assert score_lines(close("1c 2c 3c 4c 7o 7c 7e", JUNK))[0] == (0, "all_melded", -10)


def test_after_a_low_card_the_others_lay_off_and_may_chain():
    match = close(LOW_CARD, "7c 10c 2c 1e 5e 7b 11b")
    assert score_lines(match) == [(0, "low_card", 3), (1, "unmelded", 42), (1, "laid_off", -19)]
    assert match.elimination.scores == [3, 23]


def test_lay_offs_go_on_any_other_seats_melds_but_the_closer_makes_none():
    match = close(LOW_CARD, "7b 1e 3o 5e 10o 11e 12c", "4b 5b 6b 10e 11o 12b 1c")
    assert match.elimination.scores == [3, 39, 31]
    assert [(lay_off.owner, list(lay_off.cards)) for lay_off in shown(match, 1).lay_offs] == [(2, ["7b"])]


def test_one_seats_lay_offs_never_open_a_chain_for_another():
    assert close(LOW_CARD, "7c 1e 3o 5e 10o 11b 12e", "10c 1b 4o 6e 7b 11o 12b").elimination.scores == [
        3,
        39,
        48,
    ]


def test_one_seats_lay_offs_never_shut_another_out():
    match = close("5c 5e 1o 2o 3o 4o 1b", "5o 1e 3c 6e 7b 11b 12e", "5b 1c 3e 6c 7e 11o 12b")
    assert match.elimination.scores == [1, 37, 37]


def test_only_unmelded_cards_are_laid_off():
    match = close(LOW_CARD, "7c 7o 7e 10c 11b 1e 3o")
    assert match.elimination.scores[1] == 24


def test_of_equal_melds_a_seat_shows_the_fewest():
    assert melds_of(shown(close(LOW_CARD, "3e 4e 5e 6e 7e 10e 12b"), 1).hand) == ["3e 4e 5e 6e 7e 10e"]


@pytest.mark.parametrize(("closer", "left"), [("5c 6c 7c", 6), ("7e 10e 11e", 16)])
def test_between_equal_arrangements_a_seat_shows_the_one_that_lays_off_best(closer, left):
    assert close(f"{closer} 3o 3c 3e 1b", "10c 11c 12c 12e 12b 2o 4b").elimination.scores[1] == left


def test_the_limit_is_50():
    assert close(ALL_MELDED, JUNK, scores=[0, 4]).outcome() is None
    assert close(ALL_MELDED, JUNK, scores=[0, 5]).outcome().winners == (0,)


def test_the_next_deal_still_shows_everyones_cards_from_the_last():
    view = close(LOW_CARD, JUNK).view(None)
    closer, other = view.last_showdown.hands
    assert (view.table.deal, view.last_showdown.closer, view.last_showdown.closing) == (2, 0, "low_card")
    assert (melds_of(closer.hand), list(closer.hand.unmelded)) == (["2o 2e 2b", "4c 5c 6c"], ["3b"])
    assert sorted(other.hand.unmelded) == sorted(JUNK.split())


def test_express_is_one_deal_with_no_limit():
    match = close(LOW_CARD, JUNK, game="chinchon-express")
    assert (match.outcome().winners, match.outcome().scores) == ((0,), (3, 46))
    assert not match.view(0).HasField("standing")


def test_in_express_the_closer_wins_a_tie():
    outcome = close(LOW_CARD, "10e 11e 12e 5o 6o 7o 3e", game="chinchon-express").outcome()
    assert (outcome.winners, outcome.scores) == ((0,), (3, 3))


def test_in_express_seats_that_undercut_the_closer_share_the_win():
    match = close(LOW_CARD, "10e 11e 12e 5o 6o 7o 7c", "10b 11b 12b 4e 5e 6e 3c", game="chinchon-express")
    assert (match.outcome().winners, match.outcome().scores) == ((1, 2), (3, 0, 0))


def test_an_unclosed_deal_of_express_goes_to_the_lowest_score():
    match = dealt("chinchon-express", JUNK, LOW_CARD)
    throw_back(match, 200)
    assert (match.outcome().winners, match.outcome().scores) == ((1,), (46, 3))
