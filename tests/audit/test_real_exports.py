"""The audit, and a player's own check, on what the real services write."""

import asyncio
import copy
import json

import pytest

from tapete.v1.table_pb2 import GetLogRequest
from tapete_audit import audit
from tapete_client.verifying import Unverified, check_log, save_seal, verify
from tapete_log.entries import commitment_to, entry_of
from tapete_log.export_format import line_of
from tapete_log.replay import logged_opening
from tapete_log.table_log import TableLog
from testkit.harness import played, settled, tapete
from testkit.simulated_deployment import log_records

QUICK = {"limits": {"actions_per_second": 100_000}}


async def test_exports_taken_during_play_are_clean_alone_and_in_a_row(store, tmp_path):
    async with tapete(store, **QUICK) as system:
        players, folders = await system.guests(8), []
        playing = asyncio.gather(played(players[:4], "brisca", 100), played(players[4:], "cinquillo", 100))
        while not playing.done():
            folders.append(await system.export(tmp_path / f"period {len(folders) + 1}"))
        await playing
        await settled(players)
        folders.append(await system.export(tmp_path / "last"))
        keys = system.tokens.keys.public

    whole = audit(folders, keys)
    assert (whole.findings, whole.matches) == ([], 2)
    alone = [audit([folder], keys) for folder in folders]
    assert [finding for report in alone for finding in report.findings] == []
    assert sum(report.matches for report in alone) == 2
    assert any(report.in_flight["live_matches"] for report in alone)


async def test_a_player_verifies_a_match_and_keeps_its_seal(tmp_path):
    async with tapete({"data": tmp_path / "data", "port": 0, "log_level": "warning"}, **QUICK) as system:
        players = await system.guests(4)
        table, *_ = await played(players, "brisca", 100)
        verified = await verify(players[0], table)
        responses = players[0].once(players[0].table.GetLog, GetLogRequest(table_id=table.id))
        lines = b"".join([response.lines async for response in responses])
        export, keys = await system.export(tmp_path / "export"), system.tokens.keys

    assert (verified.used_own_seed, verified.unconfirmed, verified.receipts >= 40) == (True, [], True)
    for _ in range(2):
        save_seal(table, tmp_path / "seals.json")
    report = audit([export], keys.public, seals=[tmp_path / "seals.json"])
    assert (report.findings, report.seals_checked) == ([], 1)

    def refusal(told, lines=lines, public=(keys.signer.public,)):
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
        return b"".join(map(line_of, log_records(log, signer=keys.signer)))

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
    assert check_log(told(confirmed={}), lines, [keys.signer.public]).unconfirmed == sorted(table.confirmed)
