"""Who dodged, and from when forfeits are paid."""

import pytest

from tapete.v1.events_pb2 import MatchEnded
from tapete_log.export_format import Terms
from tapete_log.rulings import dodgers, forfeits_due
from tests.streak_cases import not_ready, play


@pytest.mark.parametrize(
    ("match", "expected"),
    [
        (not_ready("abcd", ready="a", left="b"), "b"),
        (not_ready("abcd", ready="ab", left="b"), "b"),
        (not_ready("abcd", ready="ab"), "cd"),
        (not_ready(game="brisca"), "ab"),
        (not_ready(left="a", why="stall"), ""),
        (not_ready(left="a", why="takeover"), ""),
        (not_ready(left="a", why="a complaint"), ""),
        (not_ready(left="a", private=True), ""),
        (not_ready(left="a", stake=0), ""),
        (not_ready(left="a", game="bingo90"), ""),
        (play(left="b"), ""),
    ],
    ids=range(11),
)
def test_dodgers_are_those_who_left_or_else_those_not_ready(match, expected):
    assert dodgers(match) == list(expected)


def test_forfeits_are_due_for_matches_that_end_from_the_ledgers_first_terms_on():
    terms = Terms(
        position=9, at=900, rulings=2, since=500, starting_grant=1, daily_grant=1, by="olga", why=""
    )
    seats = [{"player_id": "a", "forfeit": 186}, {"player_id": "b"}]
    assert forfeits_due(MatchEnded(ended_ms=500, seats=seats), terms) == {"a": 186}
    assert forfeits_due(MatchEnded(ended_ms=499, seats=seats), terms) == {}
    assert forfeits_due(MatchEnded(ended_ms=500, seats=seats), None) == {}
