"""Grants and their terms, forged by someone who holds the key."""

import pytest

from tapete_audit import audit
from tapete_audit.report import rows
from testkit.export_writer import KEYS
from testkit.simulated_deployment import DAILY_GRANT, DAY, GRANT, MINUTE, SimulatedDeployment, day_of
from tests.audit.forger import Forgery, codes, only

BOTH_FORMATS = pytest.mark.parametrize("upgraded", [False, True], ids=["format 1", "format 2"])


def two_periods(root, *, upgraded=True):
    """Ana and Ben each claim on two days. Between those, both grants are doubled."""
    deployment, folders = SimulatedDeployment(upgraded=upgraded), []
    for times in (1, 2):
        if times > 1:
            deployment.set_grants(GRANT * times, DAILY_GRANT * times)
        for player in ("ana", "ben"):
            deployment.now += 60 * MINUTE
            deployment.claim_daily_grant(player)
        deployment.now += DAY
        folders.append(deployment.export(root / str(times)))
    return folders


def forged(root, period=1, *, upgraded=True):
    return Forgery(two_periods(root, upgraded=upgraded)[period - 1], root / "forged")


def daily(forgery, day, **changes):
    return forgery.find("ledger", kind="daily_grant") | {"key": f"daily:ana:{day}", **changes}


def test_honest_grants_are_listed_with_their_terms(tmp_path):
    folders = two_periods(tmp_path)
    report = audit(folders, KEYS)
    assert report.findings == audit(folders[1], KEYS).findings == []
    assert not [note for note in report.notes if "grant" in note]
    assert [(row.starting_grant, row.daily_grant) for row in report.grant_terms] == [
        (100_000, 500),
        (200_000, 1000),
    ]
    assert [(row.kind, row.amount, row.checked, row.count) for row in report.grants] == [
        ("grant", 100_000, "yes", 2),
        ("daily_grant", 500, "yes", 2),
        ("daily_grant", 1000, "yes", 2),
    ]


@pytest.mark.parametrize("kind", ["grant", "daily_grant"])
@pytest.mark.parametrize("coins", [1, 1_000_000])
def test_a_grant_of_another_size(tmp_path, kind, coins):
    forgery = forged(tmp_path)
    grant = forgery.find("ledger", kind=kind)
    grant["postings"] = {"player:ana": coins, "issued": -coins}
    (finding,) = forgery.findings()
    assert (finding.code, finding.transfer, finding.found) == ("unearned_grant", grant["key"], str(coins))


def test_format_1_cannot_prove_a_size_wrong_but_shows_it(tmp_path):
    forgery = forged(tmp_path, upgraded=False)
    grant = forgery.transfer("grant:ana")
    grant["postings"] = {"player:ana": 7, "issued": -7}
    report = audit(forgery.write(), KEYS)
    assert report.findings == []
    assert rows.Grants("grant", 7, "no", 1, grant["at"], grant["at"]) in report.grants
    assert "not all of one size" in report.notes[-1]


def test_a_grant_of_the_size_that_the_terms_used_to_give(tmp_path):
    forgery = forged(tmp_path, 2)
    forgery.find("ledger", kind="daily_grant")["postings"] = {"player:ana": 500, "issued": -500}
    assert codes(forgery.findings()) == {"unearned_grant"}


@BOTH_FORMATS
def test_a_second_starting_grant(tmp_path, upgraded):
    folders = two_periods(tmp_path, upgraded=upgraded)
    first, second = (Forgery(folder, tmp_path / f"forged {folder.name}") for folder in folders)
    again = first.transfer("grant:ana") | {
        "position": 99,
        "postings": {"player:ana": 200_000, "issued": -200_000},
    }
    first.ledger.append(dict(again))
    second.ledger.append(again)
    assert codes(first.findings()) == codes(second.findings(folders[0])) == {"paid_twice"}
    assert codes(second.findings()) == {"unearned_grant"}


@BOTH_FORMATS
@pytest.mark.parametrize("period", [1, 2])
@pytest.mark.parametrize("with_times", [False, True])
def test_a_year_of_back_dated_daily_grants_wherever_it_is_put(tmp_path, upgraded, period, with_times):
    source = two_periods(tmp_path, upgraded=upgraded)[period - 1]
    header, *records = Forgery(source, tmp_path).ledger
    own = header["cut_position"] - header["opened_position"]
    for index in range(1 + len(records) - own, 2 + len(records)):
        forgery = Forgery(source, tmp_path / "forged")
        now = forgery.find("ledger", kind="daily_grant")["at"]
        times = range(now - 367 * DAY, now - 2 * DAY, DAY)
        forgery.ledger[index:index] = [
            daily(forgery, day_of(at), at=at if with_times else now) for at in times
        ]
        assert "unearned_grant" in codes(forgery.findings()), index


@BOTH_FORMATS
@pytest.mark.parametrize(
    "day", ["", "again", "2025-6-15", "20250615", "2025-06-15 ", "2025-06-15:2", "2025-06-16"]
)
def test_a_day_that_is_malformed_or_yet_to_come(tmp_path, upgraded, day):
    forgery = forged(tmp_path, upgraded=upgraded)
    forgery.ledger.append(daily(forgery, day))
    (finding,) = forgery.findings()
    assert (finding.code, finding.expected, finding.found) == ("unearned_grant", "2025-06-15", day)


def test_a_claim_paid_just_after_midnight_or_under_a_clock_set_back_is_honest(deployment, tmp_path):
    deployment.open_account("ana")
    yesterday = day_of(deployment.now)
    deployment.now += DAY - deployment.now % DAY + MINUTE
    deployment.post(f"daily:ana:{yesterday}", "daily_grant", {"player:ana": 500, "issued": -500})
    deployment.now -= 60 * MINUTE
    deployment.claim_daily_grant("ben")
    deployment.now += 60 * MINUTE
    assert audit(deployment.export(tmp_path), KEYS).findings == []


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"since": 5}, "wrong_terms"),
        ({"by": ""}, "wrong_terms"),
        ({"starting_grant": -1}, "wrong_terms"),
        ({"rulings": 1}, "bad_record"),
    ],
)
def test_terms_that_no_wallet_writes(tmp_path, change, code):
    forgery = forged(tmp_path, 2)
    forgery.find("ledger", daily_grant=1000).update(change)
    assert code in codes(forgery.findings())


def test_terms_dropped(tmp_path):
    first = forged(tmp_path)
    first.ledger.remove(first.find("ledger", type="terms"))
    assert codes(first.findings()) == {"wrong_header", "wrong_rulings"}
    second = forged(tmp_path, 2)
    second.ledger.remove(second.find("ledger", daily_grant=1000))
    assert codes(second.findings()) == {"unearned_grant"}


@pytest.mark.parametrize("is_redated", [False, True])
def test_the_first_terms_moved_behind_a_grant(tmp_path, is_redated):
    forgery = forged(tmp_path)
    terms = forgery.ledger.pop(1)
    forgery.ledger.append(terms)
    if is_redated:
        terms["at"] = terms["since"] = forgery.ledger[0]["cut_at"]
    assert codes(forgery.findings()) == {"wrong_rulings"}


def test_terms_carried_in_wrongly(tmp_path):
    forgery = forged(tmp_path, 2)
    carried = forgery.find("ledger", type="terms")
    carried["daily_grant"] += 1
    finding = only(forgery.findings(tmp_path / "1"), "wrong_carry")
    assert (finding.file, finding.line) == forgery.where("ledger", carried)
    carried["since"] = forgery.ledger[0]["cut_at"]
    assert "wrong_carry" in codes(forgery.findings())
    forgery.ledger.remove(carried)
    assert codes(forgery.findings(tmp_path / "1")) == {"wrong_carry"}
    assert codes(forgery.findings()) == {"wrong_terms"}


def test_a_ledger_passed_off_as_format_1(tmp_path):
    forgery = forged(tmp_path, 2)
    forgery.ledger[0]["format"] = 1
    assert codes(forgery.findings()) == {"wrong_header"}
    forgery.pass_off_as_format_1("ledger")
    assert codes(forgery.findings()) == {"wrong_rulings"}


def test_a_whole_export_passed_off_as_format_1_shows_beside_the_period_before(tmp_path):
    forgery = forged(tmp_path, 2)
    for part in ("ledger", "jackpots", "tables"):
        forgery.pass_off_as_format_1(part)
    assert forgery.findings() == []
    assert [finding.code for finding in forgery.findings(tmp_path / "1")].count("wrong_header") >= 3
    assert "wrong_header" in codes(forgery.findings(earlier=[tmp_path / "1"]))
