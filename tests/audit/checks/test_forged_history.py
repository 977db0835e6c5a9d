"""Histories rewritten by an operator who redoes every hash, seal and signature, and the public log as well."""

import copy
import hashlib
import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tapete_audit import UnusableInput, audit
from tapete_log.signing import Signer
from tapete_log.transparency.checkpoints import LOG, WITNESS, Checkpoint, VerifierKey
from tapete_log.transparency.leaves import RECORDS, entry_for, seal_leaf
from tapete_log.transparency.merkle import inclusion_spans, leaf_hash, root_of
from tapete_log.transparency.proofs import Proof
from testkit import simulated_deployment
from testkit.export_writer import KEYS, SIGNER
from testkit.simulated_deployment import MINUTE, SimulatedDeployment
from testkit.simulated_log import SimulatedLog
from tests.audit.forger import OF_THE_LEAVES, Forgery, codes, only
from tests.audit.histories import FOUR
from tests.witnesses import WITNESS_KEY, witnessed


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
    (other := tmp_path / "other").write_text(str(VerifierKey("other.example", WITNESS, SIGNER.public)))
    both = audit(day.folder, KEYS, checkpoints=evidence["checkpoints"], witnesses=[WITNESS_KEY, other])
    assert [note.split()[0] for note in both.notes if "vouches for nothing" in note] == ["other.example"]
    assert [row.file for row in both.files if row.kind == "witnesses"] == [str(other)]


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


def test_keys_and_a_checkpoint_can_come_from_pipes(day):
    """As with `--key <(curl .../log/key)`."""

    def piped(text):
        reading, writing = os.pipe()
        stack.callback(os.close, reading)
        with open(writing, "w") as pipe:
            pipe.write(f"{text}\n")
        return [f"/dev/fd/{reading}"]

    with ExitStack() as stack:
        keys = piped(VerifierKey(day.log.origin, LOG, SIGNER.public))
        report = audit(day.folder, keys, checkpoints=piped(day.checkpoint))
    assert (report.findings, report.checkpoints_checked) == ([], 1)


def test_two_roots_for_one_size_are_a_fork_even_past_the_exports_last_leaf(day, tmp_path):
    forks = [(Checkpoint.signed(day.log.origin, 99, bytes([n] * 32), [SIGNER]), day.now) for n in (1, 2)]
    assert audit(day.folder, KEYS, **witnessed(tmp_path, (day.checkpoint, day.now), forks[0])).findings == []
    (finding,) = audit(day.folder, KEYS, **witnessed(tmp_path, (day.checkpoint, day.now), *forks)).findings
    assert (finding.code, finding.line) == ("forked_log", 15)


def proof_in(log, table):
    (place,) = (
        n for n, leaf in enumerate(log.leaves) if (leaf["type"], leaf.get("table")) == ("seal_leaf", table)
    )
    hashes = [leaf_hash(entry_for(leaf)) for leaf in log.leaves]
    path = [root_of(hashes[start:end]) for start, end in inclusion_spans(place, len(hashes))]
    return Proof(log.leaves[place], place, path, log.checkpoint())


def test_a_players_proof_counts_though_no_export_has_its_checkpoint(day, tmp_path):
    """An honest one is often fetched after the cut. A dishonest one can be of a log kept for that player alone."""

    def report_with(proof):
        (folder := tmp_path / "proofs").mkdir(exist_ok=True)
        (folder / "match.tlog-proof").write_text(str(proof))
        (folder / "._match.tlog-proof").write_bytes(b"\0\5\26\7")
        return audit(day.folder, KEYS, checkpoints=[folder])

    later = copy.deepcopy(day.log)
    later.leaves.append(seal_leaf("t9", 50, day.now + MINUTE, ""))
    report = report_with(proof := proof_in(later, "t1"))
    assert (report.findings, report.seals_checked) == ([], 1)
    assert codes(report_with(proof._replace(place=0)).findings) == {"bad_checkpoint", "no_checkpoint"}
    assert codes(report_with(proof_in(later, "t9")).findings) == {"no_checkpoint"}
    with pytest.raises(UnusableInput, match="not a whole proof"):
        report_with(str(proof).replace("index", "xedni"))

    private = SimulatedLog()
    private.origin = "tapete/for-ana"
    private.leaves.extend(seal_leaf(table, 50, day.now - 6 * MINUTE, "") for table in ("t1", "t8"))
    assert codes(report_with(proof_in(private, "t1")).findings) == {"rewritten_match"}
    assert codes(report_with(proof_in(private, "t8")).findings) == {"dropped_match"}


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


def test_an_origin_that_was_witnessed_at_the_moment_of_a_cut_cannot_be_left_out(periods, tmp_path):
    now, other = periods.deployment.now, Checkpoint.signed("tapete/other", 5, bytes(32), [SIGNER])
    evidence = witnessed(tmp_path, (periods.log.checkpoint(), now), (other, now - 20 * MINUTE))
    assert codes(audit(periods.folders, KEYS, **evidence).findings) == {"lost_leaves"}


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
