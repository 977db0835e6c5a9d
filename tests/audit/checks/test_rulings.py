"""Forfeits, dodges and pools by seat count: honest across the upgrade, and forged by someone who holds the key."""

import pytest

from tapete_audit import audit
from testkit.export_writer import KEYS
from testkit.simulated_deployment import MINUTE, SimulatedDeployment
from tests.audit.forger import Forgery, codes, only
from tests.audit.histories import FOUR, won_by

TWO = ["ana", "ben"]
PRIZE = 186
"""Of two stakes of 100, less 10 of rake and 4 for the pool."""


def forfeited(deployment):
    deployment.now += 20 * MINUTE
    return won_by(deployment, "ana", TWO, leaves=True)


def wins(deployment, count, players=TWO):
    return [deployment.deliver(won_by(deployment, "ana", players)) for _ in range(count)]


def to_forge(deployment, root):
    deployment.now += 20 * MINUTE
    return Forgery(deployment.export(root / "honest"), root / "forged")


@pytest.fixture
def forfeit(deployment, tmp_path):
    """A period in which Ben gets the prize of Ana, who left, and its transfer."""
    deployment.open_account("cai")
    deployment.deliver(forfeited(deployment))
    forgery = to_forge(deployment, tmp_path)
    return forgery, forgery.find("ledger", kind="forfeit")


def test_a_forfeit_is_reported_as_the_players_coins(forfeit):
    forgery, transfer = forfeit
    assert transfer["postings"] == {"player:ben": PRIZE, "house": -PRIZE}
    report = audit(forgery.write(), KEYS)
    assert (report.findings, report.games[0].forfeits, report.games[0].to_house) == ([], PRIZE, 0)
    assert [(pair.loser, pair.winner, pair.matches, pair.coins) for pair in report.pairs] == [
        ("ana", "ben", 1, 86)
    ]


def test_a_forfeit_of_an_earlier_periods_match_is_not_in_a_lone_periods_games(deployment, tmp_path):
    log = forfeited(deployment)
    deployment.export(tmp_path / "1")
    deployment.deliver(log)
    wins(deployment, 1)
    report = audit(deployment.export(tmp_path / "2"), KEYS)
    assert (report.findings, report.games[0].forfeits, report.games[0].to_house) == ([], 0, 0)


@pytest.mark.parametrize(
    "postings",
    [
        {"player:cai": PRIZE, "house": -PRIZE},
        {"player:ana": PRIZE, "house": -PRIZE},
        {"player:ben": PRIZE - 1, "house": 1 - PRIZE},
        {"player:ben": PRIZE + 1, "house": -1 - PRIZE},
        {"player:ben": PRIZE, "player:cai": -PRIZE},
    ],
)
def test_a_forfeit_misdirected_or_resized(forfeit, postings):
    forgery, transfer = forfeit
    transfer["postings"] = postings
    assert codes(forgery.findings()) == {"wrong_amount"}


def test_a_forfeit_dropped(forfeit):
    forgery, transfer = forfeit
    forgery.ledger.remove(transfer)
    (finding,) = forgery.findings()
    assert (finding.code, finding.expected) == ("never_paid", '{"ben": 186}')


def test_a_forfeit_dropped_and_the_terms_dated_after_its_match(forfeit):
    forgery, transfer = forfeit
    forgery.ledger.remove(transfer)
    cut_at = forgery.ledger[0]["cut_at"]
    forgery.find("ledger", type="terms").update(at=cut_at, since=cut_at)
    assert codes(forgery.findings()) == {"wrong_terms", "wrong_rulings"}
    forgery.find("jackpots", type="rulings")["at"] = cut_at
    assert codes(forgery.findings()) == {"wrong_terms"}


def test_a_forfeit_dropped_with_the_terms(forfeit):
    forgery, transfer = forfeit
    forgery.ledger.remove(transfer)
    forgery.pass_off_as_format_1("ledger")
    assert any(
        finding.code == "wrong_rulings" and "keeps a prize" in finding.sentence
        for finding in forgery.findings()
    )


def test_a_forfeit_paid_again(forfeit):
    forgery, transfer = forfeit
    forgery.ledger += [dict(transfer), transfer | {"key": "forfeit:again"}]
    assert [finding.code for finding in forgery.findings()] == ["paid_twice", "unearned_forfeit"]


@pytest.mark.parametrize("table", ["t1", "t3", "t5", "t99", ""])
def test_a_forfeit_invented(forgery, table):
    invented = {"key": f"forfeit:{table}", "kind": "forfeit", "table": table}
    forgery.ledger.append(
        forgery.transfer("grant:ana") | invented | {"postings": {"player:ana": 5, "house": -5}}
    )
    assert codes(forgery.findings()) == {"unearned_forfeit"}


@pytest.mark.parametrize("cuts", ["", "before", "after", "before and after"])
def test_an_upgrade_with_something_at_every_stage_is_clean(tmp_path, cuts):
    deployment, folders = SimulatedDeployment(upgraded=False), []
    deployment.deliver(forfeited(deployment))
    wins(deployment, 3)
    deployment.deliver(deployment.dodge(deployment.open("cinquillo", TWO), 0))
    deployment.set_terms("cinquillo:100", 0, ceiling=10)
    unpaid = won_by(deployment, "cai", ["cai", "dee"], leaves=True)
    live = won_by(deployment, "eva", ["eva", "fay"], leaves=True)
    if "before" in cuts:
        folders.append(deployment.export(tmp_path / "before"))
    deployment.now = live.last.at
    deployment.upgrade()
    if "after" in cuts:
        folders.append(deployment.export(tmp_path / "after"))
    deployment.deliver(live)
    deployment.deliver(unpaid)
    deployment.set_terms("cinquillo:100", 0)
    *_, fifth = wins(deployment, 2, FOUR)
    deployment.now += 30 * MINUTE
    folders.append(deployment.export(tmp_path / "last"))

    report = audit(folders, KEYS)
    assert (
        report.findings == [finding for folder in folders for finding in audit(folder, KEYS).findings] == []
    )
    assert report.games[0].forfeits == PRIZE  # only the match that ended as the upgrade was finished
    assert [(won.pool, won.table, won.prize) for won in report.jackpots] == [
        ("cinquillo:100", fifth.table, 4 * 4 + 2 * 8)
    ]


def test_a_journal_upgraded_late_is_a_finding_only_once_it_makes_a_difference(tmp_path):
    deployment = SimulatedDeployment(upgraded=False)
    deployment.upgrade("ledger")
    deployment.now += 60 * MINUTE
    wins(deployment, 1, FOUR)
    assert to_forge(deployment, tmp_path).findings() == []
    wins(deployment, 1, TWO)
    assert codes(to_forge(deployment, tmp_path).findings()) == {"wrong_rulings"}


def two_seats_take_the_four_seat_pool(deployment):
    wins(deployment, 5)


def a_dodge_does_not_reset(deployment):
    wins(deployment, 4, FOUR)
    deployment.deliver(deployment.dodge(deployment.open("cinquillo", FOUR), 0))
    wins(deployment, 1, FOUR)


def a_pool_falls(deployment):
    deployment.set_terms("bingo90:100", 2000)
    deployment.set_terms("bingo90:100", 0, ceiling=500, by="olga")


@pytest.mark.parametrize(
    ("history", "code"),
    [
        (two_seats_take_the_four_seat_pool, "bad_arrival"),
        (a_dodge_does_not_reset, "unearned_jackpot"),
        (a_pool_falls, "wrong_pool_entry"),
    ],
)
def test_a_journal_that_keeps_to_the_old_rulings_wherever_its_mark_is(tmp_path, history, code):
    deployment = SimulatedDeployment(upgraded=False)
    deployment.upgrade("ledger", "tables")
    mark = {"type": "rulings", "position": 1, "at": deployment.now, "version": 2, "by": "olga"}
    deployment.now += 20 * MINUTE
    history(deployment)
    forgery = to_forge(deployment, tmp_path)
    assert codes(forgery.findings()) == {"wrong_rulings"}
    forgery.jackpots[0]["format"] = 2
    assert codes(forgery.findings()) == {"wrong_rulings", "wrong_header"}
    forgery.jackpots.append(mark)
    assert codes(forgery.findings()) == {"wrong_rulings"}
    mark["at"] = forgery.jackpots[0]["cut_at"]
    assert codes(forgery.findings()) == {"wrong_rulings"}
    forgery.jackpots.insert(1, forgery.jackpots.pop())
    assert code in codes(forgery.findings())


def test_back_dating_the_journal_does_not_hide_when_its_matches_ended(tmp_path):
    deployment = SimulatedDeployment(upgraded=False)
    deployment.upgrade("ledger")
    deployment.now += 20 * MINUTE
    wins(deployment, 1)
    forgery = to_forge(deployment, tmp_path)
    for record in forgery.jackpots[1:]:
        record["at"] = deployment.terms.at
    assert "wrong_rulings" in codes(forgery.findings())


def test_a_two_seat_award_from_the_four_seat_pool(deployment, tmp_path):
    deployment.set_terms("cinquillo:100", 124)
    *_, fifth = [deployment.settle(won_by(deployment, "ana", TWO)) for _ in range(5)]
    for log in deployment.ended:
        deployment.arrive(log)
    forgery = to_forge(deployment, tmp_path)
    award = forgery.find("jackpots", kind="award", table=fifth.table)
    assert (award["pool"], award["prizes"]) == ("cinquillo:100/2", {"ana": 20})
    award |= {"pool": "cinquillo:100", "seq": 2, "prizes": {"ana": 124}}
    paid = {"key": "pool:cinquillo:100:2", "kind": "jackpot", "table": fifth.table}
    paid["postings"] = {"player:ana": 124, "pool:cinquillo:100": -124}
    forgery.ledger.append(forgery.ledger[-1] | paid | {"holds": []})
    (finding,) = forgery.findings()
    assert (finding.code, finding.table) == ("wrong_pool_entry", fifth.table)


def test_the_mark_repeated_or_not_carried_in(deployment, tmp_path):
    first = deployment.export(tmp_path / "1")
    forgery = to_forge(deployment, tmp_path)
    mark = forgery.find("jackpots", type="rulings")
    forgery.jackpots.append(mark | {"position": 2})
    assert codes(forgery.findings(first)) == {"bad_record"}
    forgery.jackpots.remove(mark)
    assert "rulings is not carried in" in only(forgery.findings(first), "wrong_carry").sentence


def test_a_dodge_that_waits_across_a_cut_is_carried_in(deployment, tmp_path):
    late = deployment.settle(won_by(deployment, "ana", TWO))
    deployment.deliver(deployment.dodge(deployment.open("cinquillo", TWO), 0))
    first = deployment.export(tmp_path / "1")
    deployment.arrive(late)
    forgery = to_forge(deployment, tmp_path)
    assert forgery.findings(first) == []
    assert forgery.find("jackpots", type="waiting").pop("dodgers") == ["ana"]
    assert codes(forgery.findings(first)) == {"wrong_carry"}
