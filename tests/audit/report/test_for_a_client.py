"""What the report tells a client: on what it rests, what the operator did, and what players got back."""

import hashlib
import shutil

import pytest

from tapete.v1.table_pb2 import TablePlan
from tapete_audit import audit
from tapete_audit.report import rows
from tapete_audit.report.html_report import html_of
from tapete_log.signing import PublicKeys, Signer
from testkit import simulated_deployment
from testkit.export_writer import KEYS, SIGNER
from tests.audit.forger import read_records
from tests.audit.histories import FOUR


def results(report, result):
    return {check.check for check in report.checks if check.result == result}


def test_it_names_each_input_and_what_each_key_signed(deployment, tmp_path):
    ends = [deployment.play("brisca", FOUR).last.at for _ in range(2)]
    deployment.now += 5000
    folder, unused = deployment.export(tmp_path / "export"), Signer(bytes(32))
    (keys := tmp_path / "keys.json").write_text(
        PublicKeys([SIGNER.public, unused.public]).document().model_dump_json()
    )
    report = audit(folder, [keys])

    parts = {part: folder / f"{part}.jsonl" for part in ("ledger", "jackpots", "tables")}
    assert {row.part: row.digest for row in report.inputs} == {
        part: read_records(path)[-1]["digest"] for part, path in parts.items()
    }
    assert {row.file: row.sha256 for row in report.files} == {
        str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in (keys, *parts.values())
    }
    assert report.trusted_keys == [
        rows.TrustedKey(SIGNER.id, SIGNER.public.hex(), "any", ends[0], deployment.now, files=3, seals=2),
        rows.TrustedKey(unused.id, unused.public.hex()),
    ]
    assert results(report, "not made") == {
        "Continuity",
        "Tournaments",
        "Public log",
        "Checkpoints",
        "Players' seals",
        "Earlier copies",
    }

    zipped = shutil.make_archive(tmp_path / "packed", "zip", folder)
    assert audit(zipped, [keys]).document() == report.document()
    other = audit(zipped, earlier=[folder])
    assert results(other, "not made") ^ results(report, "not made") == {"Origin", "Earlier copies"}


def test_a_finding_fails_its_own_check(deployment, tmp_path):
    deployment.post("settle:x", "settlement", {"player:ana": 1, "house": -1}, table="x")
    report = audit(deployment.export(tmp_path), KEYS)
    assert results(report, "failed") == {"Payments"}
    assert "Pool accounts" in results(report, "not made")


def test_manual_changes_are_itemised_in_their_own_period(deployment, tmp_path):
    deployment.play("cinquillo", FOUR)
    deployment.credit("ana", 1, by="earlier")
    deployment.now += 1000
    deployment.export(tmp_path / "1")
    voided = deployment.deliver(
        deployment.void(deployment.start(deployment.open("brisca", FOUR)), "operator:olga")
    )
    deployment.deliver(deployment.dodge(deployment.open("brisca", FOUR), 0))
    for change in (
        lambda: deployment.credit("ben", -70, by="olga", why="a chargeback"),
        lambda: deployment.post(
            "daily:x", "daily_grant", {"player:cai": 9, "issued": -9}, table="t1", by="sam"
        ),
        lambda: deployment.set_grants(deployment.grants[0], 700),
        lambda: deployment.set_terms("cinquillo:100", 0, 5000, by="olga"),
    ):
        deployment.now += 1000
        change()
    report = audit(deployment.export(tmp_path / "2"), KEYS)
    assert [
        (row.by, row.kind, row.subject, row.table, row.coins, row.why) for row in report.manual_changes
    ] == [
        ("olga", "void", "brisca", voided.table, 400, "a complaint"),
        ("olga", "debit", "ben", "", -70, "a chargeback"),
        ("sam", "daily_grant", "cai", "t1", 9, ""),
        ("settings", "grant_terms", "daily grant 700", "", 0, ""),
        ("olga", "pool_terms", "cinquillo:100: start 0, ceiling 5,000", "", 0, ""),
    ]


def test_the_return_leaves_out_voids_and_adds_jackpots(deployment, tmp_path):
    deployment.play("brisca", FOUR)
    deployment.play("brisca", FOUR, stake=0)
    deployment.deliver(deployment.void(deployment.start(deployment.open("brisca", FOUR))))
    deployment.set_terms("bingo60:100", 992)
    deployment.play("bingo60", FOUR, jackpot_call=60)
    bingo, brisca = audit(deployment.export(tmp_path), KEYS).returns
    assert brisca == rows.Return("brisca", 1, 400, 380, 0, 95.0, 95.0)
    # 5% of rake and 2% to the pool, which then holds 992 + 8 and is won.
    assert (bingo.percent, bingo.percent_with_jackpots) == pytest.approx((93, 343), abs=1)


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ({"rake": 1800}, ""),
        ({"rake": 1801}, "A rake of 18.01% of the pot, and a jackpot share of 2%."),
        ({"rake": 10_000, "jackpot_share": 0}, "A rake of 100% of the pot."),
        ({"clock_percent": 24}, "Players have 24% of the usual time"),
        ({"streak_opponents": 15}, ""),
        ({"streak_opponents": 16}, "its wins can have only 15"),
    ],
)
def test_unusual_terms_come_first_and_are_not_called_clean(deployment, tmp_path, monkeypatch, terms, said):
    def plan(**usual):
        return TablePlan(**usual | {name: terms[name] for name in terms.keys() & usual.keys()})

    monkeypatch.setattr(simulated_deployment, "TablePlan", plan)
    deployment.play("cinquillo", FOUR)
    report = audit(deployment.export(tmp_path), KEYS)
    page = html_of(report)
    assert report.findings == []
    assert report.headline == ("1 unusual term, no findings" if said else "Clean")
    assert ("Clean" in page) == (not said)
    assert page.index(said) < page.index("Moves replayed")


def test_so_do_vast_sums(deployment, tmp_path):
    deployment.set_grants(1_000_000, 1_000_001)
    deployment.set_terms("bingo60:100", 2_000_000, 2_000_000)
    deployment.credit("ana", 3_000_000, by="olga")
    assert {
        (row.subject, row.sentence) for row in audit(deployment.export(tmp_path), KEYS).unusual_terms
    } == {
        ("Grants", "A daily grant of 1,000,001 coins."),
        ("The pool bingo60:100", "The house starts the pool with 2,000,000 coins."),
        ("Made by olga", "A credit of 3,000,000 coins."),
    }
