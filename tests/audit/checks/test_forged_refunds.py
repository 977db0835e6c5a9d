"""Two of four players lose their stakes of 100 at Brisca. Every refund is duly signed."""

import pytest

from tapete_audit import audit
from tapete_log.results import match_ended
from testkit.export_writer import KEYS

PLAYERS = ["ana", "bea", "cai", "dan"]


@pytest.fixture
def match(deployment):
    """Its table, a loser and a winner."""
    for player in PLAYERS:
        deployment.open_account(player)
    while True:
        result = match_ended(deployment.play("brisca", PLAYERS, stake=100))
        if losers := [seat.player_id for seat in result.seats if not seat.paid]:
            return result.table_id, losers[0], next(each for each in PLAYERS if each not in losers)


def refund(deployment, table, player, coins=100, *, key="", by="sam", payer="house"):
    paid = {f"player:{player}": coins, payer: -coins}
    deployment.post(key or f"loss:{table}:{player}", "refund", paid, table=table, by=by, why="robbed")


def codes(*folders):
    return [finding.code for finding in audit(list(folders), KEYS).findings]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"coins": 101}, ["unearned_refund"]),
        ({"coins": 99}, ["unearned_refund"]),
        ({"table": "invented"}, ["unearned_refund"]),
        ({"key": "loss:another"}, ["wrong_transfer"]),
        ({"by": ""}, ["wrong_transfer"]),
        ({"payer": "rake"}, ["wrong_amount"]),
    ],
)
def test_a_refund_is_the_loss_and_nothing_else(deployment, match, tmp_path, change, expected):
    refund(deployment, **{"table": match[0], "player": match[1]} | change)
    assert codes(deployment.export(tmp_path)) == expected


def test_a_refund_to_a_winner_or_made_twice(deployment, match, tmp_path):
    table, loser, winner = match
    for player in (winner, loser, loser):
        refund(deployment, table, player)
    assert codes(deployment.export(tmp_path)) == ["unearned_refund", "paid_twice"]


def test_the_amount_is_checked_only_with_the_period_that_paid_the_match(deployment, match, tmp_path):
    first = deployment.export(tmp_path / "1")
    refund(deployment, *match[:2], 500)
    second = deployment.export(tmp_path / "2")
    assert codes(first, second) == ["unearned_refund"]
    alone = audit(second, KEYS)
    assert alone.findings == []
    assert [(each.kind, each.amount, each.checked) for each in alone.grants] == [("refund", 500, "no")]
    assert [note for note in alone.notes if "refund" in note or "grant" in note] == [
        "Not checked, being for matches of earlier periods: 1 refund."
    ]
