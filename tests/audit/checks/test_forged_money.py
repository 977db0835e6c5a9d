"""Ledgers and journals forged by someone who holds the key."""

import json

import pytest

from tapete_audit import audit
from testkit.export_writer import KEYS
from testkit.simulated_deployment import MINUTE
from tests.audit.forger import Forgery, codes, only
from tests.audit.histories import FOUR, won_by


@pytest.mark.parametrize("key", ["settle:t1", "settle:again"])
def test_a_match_paid_twice(forgery, key):
    forgery.ledger.append({**forgery.transfer("settle:t1"), "key": key})
    finding = only(forgery.findings(), "paid_twice")
    assert (finding.file, finding.line) == forgery.where("ledger", forgery.ledger[-1])


def test_a_match_never_paid(honest, forgery):
    table = honest.last.table
    forgery.ledger.remove(forgery.transfer(f"settle:{table}"))
    forgery.jackpots.remove(forgery.find("jackpots", type="arrival", table=table))
    (finding,) = forgery.findings()
    assert (finding.code, finding.table) == ("never_paid", table)
    assert sum(json.loads(finding.expected).values()) == 380


def test_a_recent_match_that_the_journal_counted_cannot_be_in_flight(deployment, tmp_path):
    deployment.play("brisca", FOUR)
    deployment.now += 6_000
    forgery = Forgery(deployment.export(tmp_path / "honest"), tmp_path / "forged")
    forgery.ledger.remove(forgery.transfer("settle:t1"))
    assert codes(forgery.findings()) == {"never_paid"}


def test_a_match_paid_and_never_counted(honest, forgery):
    forgery.jackpots.remove(forgery.find("jackpots", type="arrival", table=honest.last.table))
    assert codes(forgery.findings()) == {"never_counted"}


@pytest.mark.parametrize(
    ("key", "kind", "table", "code"),
    [
        ("settle:t99", "settlement", "t99", "no_such_match"),
        ("settle:t3", "settlement", "t3", "no_such_match"),  # unstaked
        ("pool:bingo60:10:9", "jackpot", "t2", "unearned_jackpot"),
        ("pool:bingo60:10:9", "funding", "", "wrong_transfer"),
        ("cashout:h", "cashout", "t4", "missing_hold"),
        ("release:h", "release", "", "missing_hold"),
        ("grant:ana", "grant", "", "paid_twice"),
        ("grant:ana again", "grant", "", "wrong_transfer"),
        ("daily:ben:2025-06-15", "daily_grant", "", "wrong_transfer"),
        ("adjust:k", "credit", "", "wrong_transfer"),  # by nobody
        ("adjust:k", "debit", "", "wrong_amount"),
        ("hold:h", "hold", "", "wrong_amount"),
    ],
)
def test_a_payment_with_no_cause_under_any_name(forgery, key, kind, table, code):
    postings = {"player:ana": 500, "issued": -500}
    forgery.ledger.append(
        {**forgery.transfer("grant:ana"), "key": key, "kind": kind, "table": table, "postings": postings}
    )
    assert code in codes(forgery.findings())


def test_coins_from_nowhere(forgery):
    forgery.transfer("grant:ana")["postings"]["player:ana"] += 1
    assert codes(forgery.findings()) == {"unbalanced", "wrong_amount", "unearned_grant"}


def test_a_stake_that_the_player_did_not_have(forgery):
    forgery.transfer("grant:ana")["postings"] = {"player:ana": 99, "issued": -99}
    assert [finding.code for finding in forgery.findings()[:2]] == ["unearned_grant", "overdrawn"]


def test_a_seat_staked_with_anothers_coins(forgery):
    hold = forgery.transfer("hold:t1-ben")
    hold["postings"] = {"player:ana": -100, "held": 100}
    (finding,) = forgery.findings()
    assert (finding.code, (finding.file, finding.line)) == ("wrong_hold", forgery.where("ledger", hold))


def test_a_losers_stake_released_before_the_settlement(forgery):
    settlement = forgery.transfer("settle:t1")
    settlement["holds"].remove("t1-ben")
    settlement["postings"] |= {"held": -300, "house": -100}
    release = {"key": "release:t1-ben", "kind": "release", "holds": ["t1-ben"], "table": ""}
    release["postings"] = {"player:ben": 100, "held": -100}
    forgery.ledger.insert(forgery.ledger.index(settlement), settlement | release)
    assert {"hold_reused", "missing_hold", "wrong_amount"} <= codes(forgery.findings())


def test_a_hold_that_is_never_released(honest, forgery):
    forgery.ledger.remove(forgery.transfer(f"release:{honest.aborted.table}-ana"))
    forgery.ledger[0]["cut_at"] += 1
    assert codes(forgery.findings()) == {"stuck_hold"}


def test_a_cash_out_of_a_chip_more_than_the_seat_had(forgery):
    cashout = forgery.find("ledger", kind="cashout")
    cashout["postings"] |= {"player:ben": 501, "house": -1}
    (finding,) = forgery.findings()
    assert (finding.code, finding.transfer) == ("wrong_amount", cashout["key"])


def test_a_jackpot_paid_to_another_player(forgery):
    award, paid = forgery.find("jackpots", kind="award"), forgery.find("ledger", kind="jackpot")
    ((winner, prize),) = award["prizes"].items()
    paid["postings"]["player:dee"] = paid["postings"].pop(f"player:{winner}")
    assert codes(forgery.findings()) == {"wrong_amount"}
    award["prizes"] = {"dee": prize}
    assert codes(forgery.findings()) == {"wrong_pool_entry"}


def test_a_jackpot_withheld(forgery):
    forgery.ledger.remove(forgery.find("ledger", kind="jackpot"))
    assert codes(forgery.findings()) == {"never_paid"}
    forgery.jackpots.remove(forgery.find("jackpots", kind="award"))
    assert codes(forgery.findings()) == {"missing_pool_entry"}


def test_five_wins_in_a_row_take_the_pool_even_if_they_arrive_out_of_order(deployment, tmp_path):
    logs = [won_by(deployment, "ana", FOUR) for _ in range(5)]
    for log in reversed(logs):
        deployment.deliver(log)
    report = audit([deployment.export(tmp_path)], KEYS)
    assert report.findings == []
    assert [(won.player, won.table, won.prize) for won in report.jackpots] == [("ana", logs[-1].table, 5 * 8)]


def test_a_jackpot_without_its_streak(deployment, tmp_path):
    """Ana wins two, loses one and wins three, and is paid as if for five in a row."""
    logs = [
        deployment.deliver(won_by(deployment, winner, FOUR))
        for winner in ("ana", "ana", "ben", "ana", "ana", "ana")
    ]
    deployment.pay_pool(
        deployment.add("jackpots", deployment.pools["cinquillo:100"].award(logs[-1].table, ["ana"]))
    )
    deployment.now += 60 * MINUTE
    forgery = Forgery(deployment.export(tmp_path / "paid"), tmp_path / "forged")
    (finding,) = forgery.findings()
    assert (finding.code, finding.found) == ("unearned_jackpot", '{"ana": 48}')

    forgery.erase(logs[2].table)
    assert {"unearned_jackpot", "dropped_match"} <= codes(forgery.findings())
