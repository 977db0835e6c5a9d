"""What is in flight at a cut, periods in a row, and evidence from outside."""

import pytest

from tapete_audit import UnusableInput, audit
from tapete_log.export_format import PARTS
from tapete_log.signing import PublicKeys, SealList, Signer, seal
from testkit.export_writer import KEYS, SIGNER
from testkit.simulated_deployment import MINUTE, SimulatedDeployment, play_on
from tests.audit.forger import Forgery, codes, only
from tests.audit.histories import FOUR


@pytest.fixture(scope="module", params=["new", "never upgraded", "upgraded between two parts' cuts"])
def periods(request, tmp_path_factory):
    """Three periods, the first of which is cut with something at every stage of its way."""
    deployment, root = (
        SimulatedDeployment(upgraded=request.param == "new"),
        tmp_path_factory.mktemp("periods"),
    )
    deployment.play("brisca", FOUR)
    left = deployment.start(deployment.open("blackjack", ["ana", "fay"], stake=10, entry=500, rounds=3))
    deployment.cash_out(left, 0)
    uncounted = deployment.settle(deployment.finish(deployment.start(deployment.open("brisca", FOUR))))
    bingo = deployment.finish(deployment.start(deployment.open("bingo60", ["eva", "gil"], jackpot_call=60)))
    unpaid = deployment.finish(deployment.start(deployment.open("cinquillo", FOUR)))
    deployment.hold("ticket", "ben", 100)
    deployment.cut(root / "1", "ledger")
    if request.param.startswith("upgraded"):
        deployment.upgrade()
    award = deployment.arrive(deployment.settle(bingo))[-1]
    deployment.cut(root / "1", "jackpots")
    late = deployment.finish(deployment.start(deployment.open("brisca", FOUR)))
    deployment.cut(root / "1", "tables")

    deployment.pay_pool(award)
    deployment.arrive(uncounted)
    deployment.deliver(late)
    deployment.deliver(unpaid)
    deployment.release("ticket")
    deployment.now = play_on(left, deployment.rng, deployment.now, steps=1)
    deployment.now += 30 * MINUTE
    deployment.export(root / "2")

    deployment.deliver(deployment.finish(left))
    deployment.play("brisca", FOUR)
    deployment.now += 30 * MINUTE
    deployment.export(root / "3")
    return [root / name for name in "123"]


@pytest.fixture
def forge(periods, tmp_path):
    return lambda period: Forgery(periods[period - 1], tmp_path / f"forged {period}")


def seal_file(tmp_path, *logs, signer=SIGNER):
    path = tmp_path / "seals.json"
    path.write_text(
        SealList(format=1, seals=[seal(signer, log.table, log.last) for log in logs]).model_dump_json()
    )
    return path


@pytest.mark.parametrize("chosen", ["1", "2", "3", "12", "23", "123", "312"])
def test_periods_are_clean_alone_and_in_a_row(periods, chosen):
    report = audit([periods[int(number) - 1] for number in chosen], KEYS)
    assert report.findings == []
    assert report.matches == sum({"1": 5, "2": 0, "3": 2}[number] for number in chosen)
    assert any("on trust" in note for note in report.notes) == ("1" not in chosen)


def test_what_is_in_flight_is_told(periods):
    in_flight = {"live_matches": 1, "payments": 3, "arrivals": 1, "pool_payments": 2}
    assert audit(periods[:1], KEYS).in_flight == in_flight
    assert audit(periods[0].parent, KEYS).in_flight == dict.fromkeys(in_flight, 0)


@pytest.mark.parametrize(("waited", "expected"), [(10 * MINUTE, set()), (10 * MINUTE + 1, {"never_paid"})])
def test_a_payment_is_in_flight_for_ten_minutes(deployment, tmp_path, waited, expected):
    deployment.finish(deployment.start(deployment.open("brisca", FOUR)))
    deployment.now += waited
    assert codes(audit([deployment.export(tmp_path)], KEYS).findings) == expected


def test_a_match_cannot_be_kept_from_the_audit_as_live_for_ever(deployment, tmp_path):
    deployment.start(deployment.open("brisca", FOUR))
    deployment.now += 25 * 60 * MINUTE
    assert codes(audit([deployment.export(tmp_path)], KEYS).findings) == {"stuck_match"}


def test_a_payment_in_flight_must_turn_up(periods, forge):
    second = forge(2)
    second.ledger.remove(second.find("ledger", kind="jackpot"))
    assert only(second.findings(periods[0]), "never_paid").file == str(periods[0] / "jackpots.jsonl")
    assert codes(second.findings()) == {"wrong_pool_balance"}


@pytest.mark.parametrize("kind", ["settlement", "jackpot"])
def test_what_an_earlier_period_paid_is_not_paid_again(periods, forge, kind):
    third = forge(3)
    third.ledger.append(
        {**forge(2).find("ledger", kind=kind), "position": 999, "at": third.ledger[0]["cut_at"]}
    )
    assert "paid_twice" in codes(third.findings(*periods[:2]))
    assert {"paid_twice", "wrong_pool_balance"} & codes(third.findings())


@pytest.mark.parametrize(
    ("part", "record", "change"),
    [
        ("ledger", {"type": "balance", "account": "player:ana"}, {"account": "player:zoe"}),
        ("ledger", {"type": "hold", "hold": "ticket"}, {"at": 5}),
        ("ledger", {"kind": "cashout"}, {"postings": {"held": -500, "house": 500}}),
        ("jackpots", {"type": "pool"}, {"reserve": 7}),
        ("jackpots", {"type": "tally", "player": "ana"}, {"streaks": {"cinquillo:100": [["ben"]] * 4}}),
        ("jackpots", {"kind": "award"}, {"prizes": {"ana": 1}}),
    ],
)
def test_what_is_carried_in_is_what_was_carried_out(periods, forge, part, record, change):
    second = forge(2)
    changed = second.find(part, **record)
    changed.update(change)
    carried = [finding for finding in second.findings(periods[0]) if finding.code == "wrong_carry"]
    assert (carried[0].file, carried[0].line) == second.where(part, changed)


def test_balances_carried_into_a_lone_period_must_add_up(forge):
    second = forge(2)
    second.find("ledger", type="balance", account="player:ana")["amount"] += 1
    assert codes(second.findings()) == {"wrong_carry"}


def test_a_live_match_must_turn_up(periods, forge):
    second = forge(2)
    second.tables.remove(second.find("tables", type="live"))
    assert (
        only([each for each in second.findings(periods[0]) if each.table == "t2"], "dropped_match").line == 2
    )


def test_a_cash_out_is_checked_once_its_match_has_ended(forge):
    third = forge(3)
    third.find("ledger", kind="cashout")["postings"] = {"held": -500, "player:ana": 900, "house": -400}
    assert codes(third.findings()) == {"wrong_amount"}


def test_a_missing_period(periods):
    assert codes(audit([periods[0], periods[2]], KEYS).findings) == {"missing_period"}


def test_parts_of_two_periods_in_one_folder(periods, export):
    (export / "jackpots.jsonl").write_bytes((periods[1] / "jackpots.jsonl").read_bytes())
    finding = audit([export], KEYS).findings[0]
    assert (finding.code, finding.file) == ("wrong_header", str(export / "jackpots.jsonl"))


def test_the_next_period_shows_a_rewritten_one(periods, forge):
    second = forge(2)
    second.find("ledger", kind="release")["why"] = "rewritten"
    assert second.findings(periods[0]) == []
    assert codes(second.findings(periods[0], periods[2])) == {"rewritten_period"}
    assert codes(audit(periods[2:], KEYS, earlier=[second.folder]).findings) == {"rewritten_period"}


def test_a_last_match_erased_shows_only_against_a_seal_or_an_earlier_copy(honest, forgery, tmp_path):
    forgery.erase(honest.last.table)
    assert forgery.findings() == []
    (finding,) = forgery.findings(seals=[seal_file(tmp_path, honest.brisca, honest.last)])
    assert (finding.code, finding.table) == ("dropped_match", honest.last.table)
    findings = forgery.findings(earlier=[honest.folder])
    assert only(findings, "dropped_match").table == honest.last.table
    assert [finding.code for finding in findings].count("rewritten_period") == len(PARTS)


def test_a_rake_raised_afterwards_shows_only_against_a_seal_or_an_earlier_copy(honest, forgery, tmp_path):
    opening, *_, end = forgery.log(honest.brisca.table)
    opening["data"]["rake"] = 1000
    end["data"]["payout"] |= {"seats": [180, 0, 180, 0], "rake": 40}
    forgery.transfer("settle:t1")["postings"] |= {"player:ana": 180, "player:cai": 180, "rake": 40}
    assert forgery.findings() == []
    assert codes(forgery.findings(seals=[seal_file(tmp_path, honest.brisca)])) == {"rewritten_match"}
    findings = forgery.findings(earlier=[honest.folder])
    assert codes(findings) == {"rewritten_match", "rewritten_period"}
    assert forgery.where("tables", opening) in [(finding.file, finding.line) for finding in findings]


def test_true_evidence_finds_nothing(honest, export, tmp_path):
    report = audit([export], KEYS, seals=[seal_file(tmp_path, honest.bingo)], earlier=[honest.folder])
    assert (report.findings, report.seals_checked) == ([], 1)


def test_a_seal_of_another_time_is_said_to_be_unchecked(deployment, tmp_path):
    folder = deployment.export(tmp_path / "export")
    report = audit([folder], KEYS, seals=[seal_file(tmp_path, deployment.play("brisca", FOUR))])
    assert (report.findings, report.seals_checked) == ([], 0)
    assert "Not checked, being of other periods: 1 seal." in report.notes


def test_made_up_evidence_accuses_nobody(honest, export, tmp_path):
    seals = seal_file(tmp_path, honest.bingo, signer=Signer(b"x" * 32))
    assert only(audit([export], KEYS, seals=[seals]).findings, "bad_seal").file == str(seals)
    ledger = export / "ledger.jsonl"
    ledger.write_text(ledger.read_text().replace("goodwill", "a bribe"))
    with pytest.raises(UnusableInput, match="proves nothing"):
        audit([honest.folder], KEYS, earlier=[export])


def test_two_copies_of_a_period_are_not_a_row(honest, export):
    with pytest.raises(UnusableInput, match="--earlier"):
        audit([honest.folder, export])


def test_rotated_keys_are_all_needed(deployment, tmp_path):
    newer = Signer(b"n" * 32)
    deployment.play("brisca", FOUR)
    first = deployment.export(tmp_path / "1")
    deployment.writer.signer, deployment.writer.keys = newer, PublicKeys([SIGNER.public, newer.public])
    deployment.earlier = []
    deployment.play("brisca", FOUR)
    both = [first, deployment.export(tmp_path / "2")]
    assert audit(both, deployment.writer.keys).findings == []
    assert codes(audit(both, KEYS).findings) == {"bad_seal", "bad_signature"}
    unkeyed = audit(both)
    assert (unkeyed.findings, unkeyed.keys_given) == ([], False)
    assert "came from the export itself" in unkeyed.notes[0]
