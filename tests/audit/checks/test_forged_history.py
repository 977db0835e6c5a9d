"""Histories rewritten by an operator who redoes every hash, seal and signature, and the public log as well."""

import copy
import hashlib
import shutil
from types import SimpleNamespace

import pytest

from tapete_audit import UnusableInput, audit
from tapete_log import entries
from tapete_log.export_format import PARTS, TransferKind
from tapete_log.signing import Signer
from tapete_log.transparency.checkpoints import Checkpoint
from tapete_log.transparency.leaves import RECORDS, seal_leaf
from testkit import simulated_deployment
from testkit.export_writer import KEYS
from testkit.simulated_deployment import MINUTE, SimulatedDeployment
from testkit.simulated_log import SimulatedLog
from tests.audit.forger import Forgery, codes, only
from tests.audit.histories import FOUR, a_bit_of_everything, won_by
from tests.audit.tournament_histories import a_season
from tests.witnesses import WITNESS_KEY, cosigned

OF_THE_LEAVES = {"rewritten_match", "rewritten_records", "dropped_match", "not_logged"}


def witnessed(folder, *checkpoints):
    """The audit's options for these, each of which is a checkpoint and the time of its cosignature."""
    (file := folder / "checkpoints.txt").write_text("\n".join(str(cosigned(*each)) for each in checkpoints))
    return {"checkpoints": [file], "witnesses": [WITNESS_KEY]}


def a_day(folder, forgery=""):
    """Two matches and a jackpot. A forgery is another such day, so all its sums are right."""
    deployment = SimulatedDeployment()
    seats = FOUR[::-1] if forgery == "seats swapped" else FOUR
    with pytest.MonkeyPatch.context() as patch:
        if forgery == "another secret":
            patch.setattr(
                simulated_deployment, "seed_of", lambda *text: hashlib.sha256(repr(text).encode()).digest()
            )
        deployment.play("brisca", seats)
    if forgery == "a match invented":
        deployment.play("cinquillo", ["eva", "fin"])
    with pytest.MonkeyPatch.context() as patch:
        if forgery == "a winner made ineligible":
            opening_of = simulated_deployment.playable_opening

            def barring(plan, commitment):
                for seat in plan.seats:
                    seat.jackpot_eligible = False
                return opening_of(plan, commitment)

            patch.setattr(simulated_deployment, "playable_opening", barring)
        deployment.play("bingo60", ["ana", "ben"], stake=10, jackpot_call=60)
    deployment.credit("ana", 999 if forgery == "a credit changed" else 250, by="olga")
    if forgery != "the latest match dropped":
        deployment.play("cinquillo", ["ana", "ben"])
    deployment.now += 5 * MINUTE
    log = SimulatedLog()
    return SimpleNamespace(folder=log.add_period(deployment.export(folder)), log=log, now=deployment.now)


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    """`evidence` is one checkpoint, of all its leaves but the cut's."""
    day = a_day(tmp_path_factory.mktemp("day"))
    day.checkpoint = day.log.checkpoint(-1)
    day.evidence = witnessed(tmp_path_factory.mktemp("witness"), (day.checkpoint, day.now - 4 * MINUTE))
    return day


def test_the_true_day_is_clean_and_the_report_says_how_far_it_was_witnessed(day, tmp_path):
    times = day.now // 1000 * 1000 - 9 * MINUTE, day.now // 1000 * 1000
    evidence = witnessed(tmp_path, (day.log.checkpoint(1), times[0]), (day.checkpoint, times[1]))
    report = audit(day.folder, KEYS, **evidence)
    (row,) = report.witnessed
    assert (report.findings, report.jackpots_paid) == ([], 1)
    assert (row.key, row.first_at, row.last_at, row.leaves) == (WITNESS_KEY, *times, len(day.log.leaves) - 1)
    unwitnessed = audit(day.folder, KEYS, checkpoints=evidence["checkpoints"])
    assert (unwitnessed.findings, unwitnessed.witnessed) == ([], [])
    assert any(note.startswith("No witness vouches") for note in unwitnessed.notes)


@pytest.mark.parametrize(
    ("forgery", "code"),
    [
        ("a match invented", "forked_log"),
        ("the latest match dropped", "lost_leaves"),
        ("seats swapped", "forked_log"),
        ("another secret", "forked_log"),
        ("a winner made ineligible", "forked_log"),
        ("a credit changed", "forked_log"),
    ],
)
def test_a_forgery_that_adds_up_passes_alone_and_fails_against_one_checkpoint(day, tmp_path, forgery, code):
    forged = a_day(tmp_path, forgery).folder
    assert audit(forged, KEYS).findings == []
    assert codes(audit(forged, KEYS, **day.evidence).findings) == {code}

    day.log.write_into(forged)  # the witnessed leaves, beside records that they do not stand for
    found = codes(audit(forged, KEYS, **day.evidence).findings)
    assert found <= OF_THE_LEAVES
    assert found


def test_a_match_that_is_logged_after_the_checkpoint_and_dated_before_it(day, tmp_path):
    seen = day.log.checkpoint(3)
    assert day.log.leaves[3]["table"] == "t2"
    in_time = witnessed(tmp_path, (seen, day.log.leaves[3]["at"] + 10 * MINUTE))
    assert audit(day.folder, KEYS, **in_time).findings == []
    too_late = witnessed(tmp_path, (seen, day.log.leaves[3]["at"] + 10 * MINUTE + 1000))
    assert only(audit(day.folder, KEYS, **too_late).findings, "backdated").table == "t2"


def test_an_export_that_hides_from_the_checkpoint(day, tmp_path):
    """It has no log, or another origin, or is cut off where the witness's clock cannot tell."""
    forgery = Forgery(day.folder, tmp_path / "bare")
    forgery.tables = [record for record in forgery.tables if record["type"] not in RECORDS]
    assert codes(forgery.findings(**day.evidence)) == {"no_checkpoint"}
    forgery = Forgery(day.folder, tmp_path / "renamed")
    forgery.find("tables", type="tree")["origin"] = "tapete/other"
    assert codes(forgery.findings(**day.evidence)) == {"lost_leaves"}
    short = a_day(tmp_path / "short", "the latest match dropped").folder
    assert codes(audit(short, KEYS, **witnessed(tmp_path, (day.checkpoint, day.now))).findings) == {
        "no_checkpoint"
    }


def test_a_checkpoint_that_the_operator_did_not_sign_and_files_that_are_none(day, tmp_path):
    false = Checkpoint.signed(*day.checkpoint[:3], [Signer(bytes(32))])
    assert codes(audit(day.folder, KEYS, **witnessed(tmp_path, (false, day.now))).findings) == {
        "bad_checkpoint"
    }
    (file := tmp_path / "saved.txt").write_text(
        f" {day.checkpoint}".replace("\n", " \r\n").rstrip(), "utf-16"
    )
    assert "The public log agrees with 1 checkpoint." in audit(day.folder, KEYS, checkpoints=[file]).notes
    for options, sentence in (
        ({"checkpoints": [day.folder / "ledger.jsonl"]}, "holds no signed checkpoint"),
        ({"witnesses": [WITNESS_KEY]}, "only with its checkpoints"),
        (
            {"checkpoints": [file], "witnesses": [WITNESS_KEY.replace("auditor", "other")]},
            "is not a witness's",
        ),
    ):
        with pytest.raises(UnusableInput, match=sentence):
            audit(day.folder, KEYS, **options)


@pytest.fixture
def periods(tmp_path):
    """Three of a match each. The first is from before the log."""
    deployment, log, folders = SimulatedDeployment(), SimulatedLog(), []
    for number in range(3):
        deployment.play("cinquillo", ["ana", "ben"], stake=0)
        deployment.now += 20 * MINUTE
        folders.append(deployment.export(tmp_path / str(number)))
        if number:
            log.add_period(folders[-1])
    assert audit(folders, KEYS, **witnessed(tmp_path, (log.checkpoint(), deployment.now))).findings == []
    return SimpleNamespace(folders=folders, log=log, deployment=deployment)


def test_matches_from_before_the_log_are_held_to_its_first_leaf(periods, tmp_path):
    first, second = (Forgery(folder, tmp_path / f"forged {folder.name}") for folder in periods.folders[:2])
    first.erase("t1")
    second.erase("t1")
    digest = (first.write() / "tables.jsonl").read_text().split('"digest":"')[-1][:64]
    second.tables[0]["previous"] = digest
    assert "first leaf commits to" in only(second.findings(first.folder), "rewritten_period").sentence


def test_a_period_audited_alone_cannot_leave_a_leaf_to_the_one_before(periods, tmp_path):
    forgery = Forgery(periods.folders[2], tmp_path / "forged")
    evidence = witnessed(tmp_path, (periods.log.checkpoint(), periods.deployment.now))
    forgery.erase("t3")
    assert only(forgery.findings(**evidence), "dropped_match").table == "t3"
    forgery.tables.remove(forgery.find("tables", type="cut_leaf", period=2))
    assert "forked_log" in codes(forgery.findings())


def test_a_period_must_go_on_from_the_leaves_of_the_last(periods, tmp_path):
    forgery = Forgery(periods.folders[2], tmp_path / "forged")
    forgery.find("tables", type="seal_leaf", table="t2")["seq"] += 1
    assert codes(forgery.findings(*periods.folders[:2])) == {"forked_log"}
    forgery.tables = [record for record in forgery.tables if record["type"] not in RECORDS]
    assert codes(forgery.findings(*periods.folders[:2])) == {"forked_log"}


def test_claiming_a_restore_hides_no_witnessed_leaf(periods, tmp_path):
    log, deployment = periods.log, periods.deployment
    backed_up = log.checkpoint(), deployment.now
    lost = copy.deepcopy(log)
    lost.leaves.extend(seal_leaf(table, 50, deployment.now, "") for table in ("t4", "t5"))
    log.restore("tapete/second", deployment.now)
    folders = [*periods.folders, log.add_period(deployment.export(tmp_path / "after"))]

    report = audit(folders, KEYS, **witnessed(tmp_path, backed_up))
    assert report.findings == []
    assert any("restored" in note and "tapete/second is its new origin" in note for note in report.notes)
    (finding,) = audit(folders, KEYS, **witnessed(tmp_path, (lost.checkpoint(), deployment.now))).findings
    assert (finding.code, finding.sentence) == ("lost_leaves", "The restore lost 2 leaves.")

    forgery = Forgery(folders[-1], tmp_path / "forged")
    forgery.find("tables", type="restore_leaf")["size"] += 2
    assert codes(forgery.findings(*periods.folders)) == {"forked_log"}


def with_short_logs():
    deployment = SimulatedDeployment()
    deployment.deliver(deployment.void(deployment.start(deployment.open("cinquillo", ["ana", "ben"]))))
    for seat in deployment.deliver(deployment.open("cinquillo", ["ana", "ben"], abort=True)).opening.seats:
        deployment.release(seat.hold)
    deployment.claim_daily_grant("ana")
    deployment.credit("ana", 5, by="olga")
    deployment.open("cinquillo", ["ana", "ben"])
    return deployment


def with_absence():
    deployment = SimulatedDeployment()
    deployment.deliver(won_by(deployment, "ana", ["ana", "ben"], leaves=True))
    log = deployment.start(deployment.open("brisca", FOUR))
    while sum(entry.kind == "late" and entry.seat == 0 for entry in log.entries) < 3:
        log.append(log.deadline, "late", *log.match.waiting_for())
    deployment.now = log.last.at
    log.append(deployment.now, "away", 0)
    log.append(deployment.now, "back", 0)
    deployment.deliver(deployment.void(log))
    return deployment


def with_a_jackpot_and_a_cash_out():
    deployment = SimulatedDeployment()
    a_bit_of_everything(deployment)
    return deployment


def with_tournaments():
    club = a_season()
    club.reward("ana", club.play_a_bot("ana", wins=True), 50)
    club.leave_with("ben", 0)
    club.top_up("ben", 1000)
    return club


def kind_of(record):
    return record["type"], record.get("kind") or record.get("step", {}).get("kind")


def fields_in(value, path=()):
    """The path to each field. Of a list's items, only the first."""
    inner = (
        list(value.items())
        if type(value) is dict
        else list(enumerate(value))[:1]
        if type(value) is list
        else []
    )
    return [each for key, item in inner for each in fields_in(item, (*path, key))] or [path]


def change(record, path):
    for key in path[:-1]:
        record = record[key]
    value = record[path[-1]]
    if path[-1] == "game":
        record["game"] = "tute"  # the audit refuses to judge a game that it does not have
    elif type(value) is str:
        record[path[-1]] = value[:-1] + ("1" if value.endswith("0") else "0")
    else:
        record[path[-1]] = (
            value + 1 if type(value) is int else {bool: not value, list: [0], dict: {"": 1}}[type(value)]
        )


OTHER_ENTRIES = ("open", "ready", "start", "away", "back", "left")
REDONE = {"entry": ("seq", "hash"), "seal": ("table", "seq", "at", "hash", "key", "signature")}
"""The forger works these out again from the rest, as it does each position."""


def test_every_field_of_every_kind_of_record(tmp_path):
    """Whatever else a change upsets, it must be found by the leaves, or be refused as no record at all."""
    tried, missed = set(), []
    for deployment in (
        with_short_logs(),
        with_absence(),
        with_a_jackpot_and_a_cash_out(),
        with_tournaments(),
    ):
        log = SimulatedLog()
        true = log.add_period(deployment.export(tmp_path / "true"))
        evidence = witnessed(tmp_path, (log.checkpoint(), deployment.now))
        assert audit(true, KEYS, **evidence).findings == []
        source = Forgery(true, tmp_path / "forged")
        for part in PARTS:
            for record in getattr(source, part)[1:]:
                if (kind := kind_of(record)) in tried or kind[0] == "match":
                    continue
                tried.add(kind)
                for path in fields_in(record):
                    if path[0] not in ("type", "position", *REDONE.get(kind[0], ())):
                        before = copy.deepcopy(record)
                        change(record, path)
                        found = codes(source.findings(**evidence))
                        record.update(before)
                        if not found & {
                            *OF_THE_LEAVES,
                            "forked_log",
                            "lost_leaves",
                            "no_checkpoint",
                            "bad_record",
                        }:
                            missed.append((kind, path, found))
        shutil.rmtree(true)
    assert missed == []
    assert {kind for type_, kind in tried if type_ == "entry"} == {
        *entries.STEPS,
        *entries.LAST,
        *OTHER_ENTRIES,
    }
    assert {kind for type_, kind in tried if type_ == "transfer"} == set(TransferKind.__args__)
    assert {type_ for type_, _ in tried} == {
        *("transfer", "terms", "tournament", "arrival", "pool_entry", "rulings", "live", "entry", "seal"),
        *RECORDS.keys() - {"restore_leaf"},
    }
