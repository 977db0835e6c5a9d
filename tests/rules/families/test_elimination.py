"""Going out and rejoining, played at Chinchón: seat 0 closes for 3, and the others add 20, 10 and 6."""

import pytest

from tapete.games.v1.common_pb2 import DealScore
from tapete.games.v1.elimination_pb2 import RejoinOffered, SeatEliminated, SeatRejoined
from tapete_rules.testing import random_match, refusal, told
from tests.rules.families.melds.closing import about_to_close

HANDS = (
    "4c 5c 6c 2o 2e 2b 3b",
    "3e 4e 5e 6e 7e 11c 12c",
    "3o 4o 5o 6o 7o 10o 11e",
    "10b 11b 12b 1c 1e 1b 6b",
)


def before_the_score(*scores):
    return about_to_close("chinchon", *HANDS[: len(scores)], card="12o", scores=scores)


def scored(*scores, rejoined=(), out=(), deals=1):
    match = before_the_score(*scores)
    match.elimination.rejoined, match.deal.out, match.deal.number = list(rejoined), list(out), deals
    match.play(0, "close 12o")
    return match


def test_a_seat_on_the_limit_stays_in_and_the_deal_moves_on():
    view = scored(0, 30, 0).view(None)
    assert (list(view.scores), view.table.deal, view.table.dealer, view.table.turn) == ([3, 50, 10], 2, 0, 1)


def test_all_seats_going_out_for_the_first_time_are_asked_at_once_and_see_the_deal_scored():
    match = before_the_score(0, 40, 45, 20)
    steps = match.play(0, "close 12o")
    assert told(steps, None, RejoinOffered) == [RejoinOffered(seats=[1, 2], total=26)]
    assert (match.waiting_for(), list(match.view(1).scores)) == ([1, 2], [3, 60, 55, 26])
    assert [match.legal_moves(seat) for seat in range(4)] == [[], ["rejoin", "quit"], ["rejoin", "quit"], []]


def test_rejoining_takes_the_highest_total_still_in_and_the_next_deal_waits_for_every_answer():
    match = scored(0, 40, 45, 20)
    clock = match.clock()
    assert told(match.play(2, "rejoin"), None, SeatRejoined) == [SeatRejoined(seat=2, total=26)]
    assert (match.waiting_for(), match.clock()) == ([1], clock)
    assert match.view(None).standing.offer == RejoinOffered(seats=[1], total=26)
    match.play(1, "rejoin")
    assert (match.elimination.scores, list(match.view(None).table.hand_sizes)) == (
        [3, 26, 26, 26],
        [7, 7, 7, 7],
    )


def test_a_seat_that_quits_is_never_dealt_in_or_waited_for():
    match = scored(0, 40, 0)
    assert told(match.play(1, "quit"), None, SeatEliminated) == [SeatEliminated(seat=1)]
    assert list(match.view(None).table.hand_sizes) == [7, 0, 7]
    assert [match.expire()[0].seat for _ in range(2)] == [2, 0]


def test_the_deal_skips_a_seat_that_is_out():
    match = scored(49, 0, 0)
    match.play(0, "quit")
    assert (match.deal.dealer, match.waiting_for()) == (1, [2])


def test_a_seat_rejoins_only_once():
    match = scored(0, 40, 0, rejoined=[1])
    assert (list(match.view(None).standing.out), match.waiting_for()) == ([1], [2])


def test_a_seat_that_is_out_does_not_set_the_rejoining_total():
    match = scored(0, 40, 45, 20, rejoined=[1])
    match.play(2, "rejoin")
    assert match.elimination.scores == [3, 60, 26, 26]


def test_with_one_seat_left_in_nobody_is_asked_and_that_seat_wins():
    match = scored(0, 40, 45, 50)
    assert (match.outcome().winners, list(match.view(None).standing.out)) == ((0,), [1, 2, 3])


@pytest.mark.parametrize(("scores", "winners"), [((50, 40, 42, 49), (2,)), ((50, 33, 50, 47), (0, 1, 3))])
def test_if_all_go_over_together_the_lowest_total_wins(scores, winners):
    assert scored(*scores).outcome().winners == winners


def test_a_seat_that_went_out_earlier_cannot_win_with_a_lower_total():
    assert scored(50, 40, 51, out=[2]).outcome().winners == (0,)


def test_after_the_fiftieth_deal_the_lowest_total_wins_and_nobody_is_asked():
    assert scored(20, 40, 0, deals=50).outcome().winners == (2,)
    assert scored(20, 0, 0, deals=49).outcome() is None


def test_late_seats_rejoin_but_one_that_has_left_quits():
    match = scored(0, 40, 45, 20)
    assert (match.parting_move(1), match.parting_move(0), match.default_move(0)) == ("quit", None, None)
    assert [(step.seat, step.move) for step in match.expire()] == [(1, "rejoin"), (2, "rejoin")]


def test_only_an_asked_seat_answers_and_nothing_else_is_played_meanwhile():
    match = scored(0, 40, 0)
    assert refusal(match, 0, "rejoin") == "not_now"
    assert refusal(match, 0, "draw stock") == "not_your_turn"
    assert refusal(match, 1, "draw stock") == "must_rejoin_or_quit"


@pytest.mark.parametrize("game", ["chinchon", "remigio", "domino"])
def test_the_score_lines_and_rejoins_add_up_to_the_final_scores(game):
    for seed in range(5):
        match, steps = random_match(game, 4, seed)
        totals = [0, 0, 0, 0]
        for event in told(steps, None, DealScore | SeatRejoined):
            if isinstance(event, SeatRejoined):
                totals[event.seat] = event.total
                continue
            for line in event.lines:
                totals[line.seats[0]] += line.points
            assert list(event.totals) == totals
        assert list(match.outcome().scores) == totals
