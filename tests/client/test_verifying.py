"""A player's own check of a finished match, and keeping its seal."""

import copy
import json

import pytest

from tapete.v1.table_pb2 import GetLogRequest
from tapete_audit import audit
from tapete_client import Unverified, save_seal, verify
from tapete_client.verifying import check_log
from tapete_log.entries import commitment_to, entry_of
from tapete_log.export_format import line_of
from tapete_log.replay import logged_opening
from tapete_log.table_log import TableLog
from testkit.export_writer import log_records
from testkit.harness import played
from tests.transports import each_transport


@each_transport
async def test_an_honest_match_verifies_but_only_with_the_operators_key(system):
    players = await system.guests(4)
    table, *_ = await played(players, "brisca", 100)
    verified = await verify(players[0], table)
    assert (verified.used_own_seed, verified.unconfirmed, verified.receipts >= 40) == (True, [], True)
    assert await verify(players[0], table, [system.tokens.keys.signer("table").public]) == verified
    with pytest.raises(Unverified, match="not sealed by any of the operator's keys"):
        await verify(players[0], table, [b"x" * 32])
    elsewhere = await verify(players[0], await players[0].resume(table.id))
    assert (elsewhere.used_own_seed, elsewhere.unconfirmed) == (False, sorted(table.confirmed))


async def test_seals_are_added_to_a_file_once_each_and_the_audit_takes_it(system, tmp_path):
    ana, seals = await system.guest(), tmp_path / "seals.json"
    for _ in range(2):
        table = await ana.join("solitaire")
        with pytest.raises(ValueError, match="has no seal"):
            save_seal(table, seals)
        await table.play(lambda view, legal: "resign")
        save_seal(table, seals)
        save_seal(table, str(seals))
    assert len(json.loads(seals.read_text())["seals"]) == 2
    report = audit([await system.export(tmp_path / "export")], system.tokens.keys.public, seals=[seals])
    assert (report.findings, report.seals_checked) == ([], 2)

    seals.write_text("my notes")
    with pytest.raises(ValueError, match="Invalid JSON"):
        save_seal(table, seals)
    assert seals.read_text() == "my notes"


async def test_each_kind_of_tampering_has_its_own_code(system):
    players, keys = await system.guests(4), system.tokens.keys
    table, *_ = await played(players, "brisca", 100)
    responses = players[0].once(players[0].table.GetLog, GetLogRequest(table_id=table.id))
    lines = b"".join([response.lines async for response in responses])

    published = list(keys.public.by_id.values())

    def refusal(told, lines=lines, public=published):
        with pytest.raises(Unverified) as unverified:
            check_log(told, lines, public)
        return unverified.value.code

    def told(**changes):
        other = copy.copy(table)
        vars(other).update(info=copy.deepcopy(table.info), latest=copy.deepcopy(table.latest), **changes)
        return other

    def rewritten(secret, opening):
        """Another log for the table, which replays and is sealed with the real key."""
        log = TableLog(table.id, secret, opening.model_copy(update={"commitment": commitment_to(secret)}), 1)
        log.append(2, "void", data={"by": "olga", "why": "never played"})
        return b"".join(map(line_of, log_records(log, signer=keys.signer("table"))))

    opening = logged_opening(entry_of(json.loads(lines.splitlines()[1])))
    assert refusal(table, rewritten(b"s" * 32, opening)) == "wrong_commitment"
    assert refusal(table, rewritten(table.ending.secret, opening)) == "wrong_receipt"
    assert (
        refusal(table, rewritten(table.ending.secret, opening.model_copy(update={"rake": 1})))
        == "wrong_terms"
    )
    opening.seats[table.seat - 1].seed_hash = ""
    assert refusal(table, rewritten(table.ending.secret, opening)) == "wrong_seed"
    assert refusal(table, lines.replace(b'"play ', b'"play 9', 1)) == "illegal_move"
    assert refusal(table, lines[:500]) == refusal(table, b"") == refusal(table, b"1\n2\n3") == "bad_record"
    assert refusal(table, public=[b"x" * 32]) == "bad_seal"
    assert refusal(told(seed=b"another")) == "wrong_seed"
    assert refusal(told(confirmed=dict.fromkeys(table.confirmed, "swap"))) == "wrong_move"
    (announced := told()).latest.ending.paid[0] += 1
    assert refusal(announced) == "wrong_outcome"
    announced.latest.ending.seal.time_ms += 1
    assert refusal(announced) == "rewritten_match"
    assert check_log(told(confirmed={}), lines, [keys.signer("table").public]).unconfirmed == sorted(
        table.confirmed
    )
