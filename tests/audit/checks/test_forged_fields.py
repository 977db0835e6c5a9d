"""Every field of every kind of record is changed and signed again, and each record is dropped and repeated.

The kinds and fields are read from `tapete_log`, so a new one fails here until a history below has it.
"""

import copy
from typing import get_args

from tapete_audit import audit
from tapete_log import entries
from tapete_log.export_format import PARTS, Signature
from tapete_log.record import Record
from tapete_log.signing import KeyList, PublishedKey, PurposeList, SealList
from tapete_log.tournaments import steps
from testkit.export_writer import KEYS
from testkit.simulated_deployment import SimulatedDeployment
from testkit.simulated_log import SimulatedLog
from tests.audit.forger import OF_THE_LEAVES, Forgery, codes
from tests.audit.histories import FOUR, won_by
from tests.audit.tournament_histories import a_walkover
from tests.witnesses import witnessed

OF_THE_LOG = {*OF_THE_LEAVES, "forked_log", "lost_leaves", "no_checkpoint", "bad_record", "duplicate_match"}
"""Whatever else a change upsets, it must be found by the log, or be refused before it gets that far."""
UNLOGGED = ("header", "match", "balance", "hold", "pool", "tally", "waiting")
"""These have no leaves, and follow from the records that do. Any finding will do."""
LEFT_ALONE = {
    "header": {"cut_position", "cut_at"},
    "entry": {"seq", "hash"},
    "seal": {"table", "seq", "at", "hash", "key", "signature"},
}
"""The forger works these out again, as it does each position. `docs/auditing.md` says that a cut's date is not held."""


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
    table = deployment.deliver(won_by(deployment, "cai", ["cai", "dee"])).table
    deployment.post(f"loss:{table}:dee", "refund", {"player:dee": 100, "house": -100}, table=table, by="sam")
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
    deployment.play("bingo60", ["ana", "ben"], stake=10, jackpot_call=60)
    log = deployment.start(deployment.open("blackjack", ["ana", "ben"], stake=10, entry=500, rounds=1))
    deployment.cash_out(log, 0)
    deployment.deliver(deployment.finish(log))
    return deployment


def with_tournaments():
    club = a_walkover()
    club.announce("rain")
    club.enter("rain", "ana")
    club.step("rain", steps.CalledOff, by="olga", why="rain")
    club.reward("ana", club.play_a_bot("ana", wins=True), 50)
    club.leave_with("ben", 0)
    club.top_up("ben", 1000)
    return club


def with_a_result_that_waits():
    """Ben dodges a table while his earlier match is in play."""
    deployment = SimulatedDeployment()
    deployment.open("cinquillo", ["ana", "ben"])
    deployment.deliver(deployment.dodge(deployment.open("cinquillo", ["cai", "ben"]), 1))
    return deployment


def histories(folder):
    """Each is some periods, of which the last is to be forged, and one witnessed checkpoint."""
    makers = (with_short_logs, with_absence, with_tournaments, with_a_jackpot_and_a_cash_out)
    for make in (*makers, with_a_result_that_waits):
        deployment, log = make(), SimulatedLog()
        periods = [log.add_period(deployment.export(folder / make.__name__))]
        if make not in makers:
            log.restore("tapete/second", deployment.now)
            periods.append(log.add_period(deployment.export(folder / "restored")))
        yield periods, witnessed(folder, (log.checkpoint(), deployment.now))


def kind_of(record):
    return record["type"], record.get("kind") or record.get("step", {}).get("kind")


def models(base=Record):
    """Those that an export can hold."""
    for model in base.__subclasses__():
        if model.__module__.startswith("tapete_log.") and model not in (
            KeyList,
            PublishedKey,
            PurposeList,
            SealList,
            Signature,
        ):
            yield from (model, *models(model))


def every_kind():
    yield from (
        ("entry", kind) for name, kind in vars(entries).items() if name.isupper() and type(kind) is str
    )
    for fields in (model.model_fields for model in models() if "type" in model.model_fields):
        kinds = get_args(fields["kind"].annotation) if "kind" in fields else [None]
        if "step" in fields:
            kinds = [step.model_fields["kind"].default for step in get_args(fields["step"].annotation)]
        yield from ((fields["type"].default, kind) for kind in kinds)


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
    elif path[-1] == "format":
        record["format"] -= 1  # and a format that is newer than its own
    elif path[-1] == "part":
        record["part"] = "jackpots" if value == "ledger" else "ledger"
    elif type(value) is str:
        record[path[-1]] = value[:-1] + ("1" if value.endswith("0") else "0")
    else:
        record[path[-1]] = (
            value + 1 if type(value) is int else {bool: not value, list: [0], dict: {"": 1}}[type(value)]
        )


def forgeries(records, index):
    """Each names a change, which stands until the next is asked for."""
    record, true = records[index], copy.deepcopy(records[index])
    for path in fields_in(record):
        is_redone = path[0] == "position" and record["type"] != "segment_leaf"
        if not is_redone and path[0] not in ("type", *LEFT_ALONE.get(record["type"], ())):
            change(record, path)
            yield path
            record.update(copy.deepcopy(true))
    if record["type"] not in ("header", "match", "seal") and record.get("kind") not in entries.LAST:
        records.insert(index, true)
        yield ("repeated",)
        del records[index : index + 2]
        yield ("dropped",)
        records.insert(index, record)


def test_every_field_of_every_kind_of_record(tmp_path):
    kinds, fields, missed = set(), set(), []
    for (*earlier, last), evidence in histories(tmp_path):
        forgery = Forgery(last, tmp_path / "forged")
        for records in (getattr(forgery, part) for part in PARTS):
            for index, kind in enumerate(map(kind_of, [*records])):
                if not (earlier if kind[0] == "header" else kind not in kinds):
                    continue
                kinds.add(kind)
                for path in forgeries(records, index):
                    fields.update(path)
                    found = codes(forgery.findings(*earlier, **evidence))
                    if not (found if kind[0] in UNLOGGED else found & OF_THE_LOG):
                        missed.append((kind, path, found))
        assert audit([*earlier, forgery.write()], KEYS, **evidence).findings == []
    assert missed == []
    assert kinds == set(every_kind())
    named = {name for model in models() for name in model.model_fields}
    assert named - fields == {"type", "cut_position", "cut_at", "signature"}
