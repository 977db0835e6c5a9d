"""The public log of a real server, with a real witness."""

import asyncio
import json
import shutil
import socket
import sqlite3
from contextlib import closing
from http import HTTPStatus

import pytest
from prometheus_client import REGISTRY

from tapete.v1 import table_pb2 as pb
from tapete.v1.public_log_pb2 import GetProofRequest
from tapete.v1.public_log_pb2_grpc import PublicLogServiceStub
from tapete_audit import audit
from tapete_cli.admin.system.after_restore import clear_up
from tapete_client import Unverified, check_proof, prove
from tapete_log.transparency.leaves import RECORDS, entry_for
from tapete_runtime.auth.key_file import rotate_keys
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.settings import Settings
from tapete_table.transparency import sequencer
from tapete_table.transparency import witnesses as witnesses_module
from tapete_witness.witness import Answer, Witness
from testkit.harness import eventually, played, refusal, seated, settled, tapete
from testkit.processes import command
from tests.operations.release_data import RELEASES
from tests.table.opened_tables import open_table, plan, table_service, void
from tests.table.transparency.logs import checkpoint_of, cosigned_by, served, voided
from tests.witnesses import WITNESS_KEY, serving


def leaves_in(export):
    records = map(json.loads, (export / "tables.jsonl").read_text().splitlines())
    return [record for record in records if record["type"] in RECORDS.keys() - {"tree"}]


async def code_of(proving):
    with pytest.raises(Unverified) as raised:
        await proving
    return raised.value.code


async def test_a_match_is_logged_witnessed_proved_and_audited(store, witness, keys, tmp_path):
    async with tapete(store, **witness.settings) as system:
        first = await checkpoint_of(system)
        *players, stranger = await system.guests(3)
        (live, _) = await seated(players, "cinquillo", 100)
        exports = [await system.export(tmp_path / "1")]
        ask = PublicLogServiceStub(stranger.channel("table")).GetProof
        assert (await refusal(stranger.call(ask, GetProofRequest(table_id=live.id))))[1] == "NOT_SEATED"
        ask = PublicLogServiceStub(players[0].channel("table")).GetProof
        assert (await refusal(players[0].call(ask, GetProofRequest(table_id=live.id))))[1] == "MATCH_IN_PLAY"
        await void(system, pb.TablePlan(table_id=live.id))
        await settled(players)
        (table, _) = await played(players, "cinquillo", 100)
        proved = await prove(
            players[0], table, keys.public.by_id.values(), witnesses=[witness.key], since=str(first)
        )
        await settled(players)
        exports.append(await system.export(tmp_path / "2"))
        await cosigned_by(witness, last := await checkpoint_of(system))
        bundle = (await served(system, f"tile/entries/000.p/{last.size}"))[1]
        assert [(await served(system, path))[0] for path in ("tile/0/000", "tile/1/000.p/1", "other")] == [
            404
        ] * 3

    assert (proved.table, proved.seal_hash, proved.has_opening) == (
        table.id,
        table.ending.seal.hash.hex(),
        True,
    )
    assert (list(proved.witnessed), proved.is_new_origin) == (["auditor.example"], False)
    report = audit(exports, keys.public, **witness.evidence)
    assert report.findings == audit(exports[1], keys.public, **witness.evidence).findings == []
    assert [(row.origin, row.leaves) for row in report.witnessed] == [(last.origin, last.size)]

    entries = dict.fromkeys(entry_for(leaf) for export in exports for leaf in leaves_in(export))
    assert bundle == b"".join(b"\0 " + entry for entry in entries)  # nothing but hashes, and all are exported
    assert all(len(leaf.get("hash") or leaf["salt"]) >= 32 for leaf in leaves_in(exports[1]))


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_two_replicas_log_each_match_once_and_never_disagree(
    store, witness, keys, monkeypatch, tmp_path
):
    monkeypatch.setattr(sequencer, "LEAVES_A_WRITE", 3)
    monkeypatch.setattr(sequencer, "SEGMENT_SECONDS", 0.02)
    monkeypatch.setattr(sequencer, "_BUSY_SECONDS", 0)
    async with tapete(store, **witness.settings) as one:
        addresses = {"wallet_address": one.address, "jackpot_address": one.address}
        async with table_service(store, **witness.settings, **addresses) as other:
            seen = []

            async def open_and_void(system):
                for _ in range(6):
                    await open_table(system, planned := plan("cinquillo", 2, stake=100))
                    await one.guest()
                    seen.append(await checkpoint_of(system))
                    await void(system, planned)

            await asyncio.gather(*map(open_and_void, (one, other, one)))
            export = await one.export(tmp_path / "export")
            await cosigned_by(witness, await checkpoint_of(other))

    (served_file := tmp_path / "served.txt").write_text("".join(map(str, seen)))
    kinds = [leaf["type"] for leaf in leaves_in(export)]
    assert [kinds.count(kind) for kind in ("start_leaf", "opening_leaf", "seal_leaf")] == [1, 18, 18]
    report = audit(export, keys.public, checkpoints=[served_file, witness.folder], witnesses=[witness.key])
    # These tables were opened with no lobby, so the ledger has no stakes for them.
    assert {finding.code for finding in report.findings} <= {"missing_hold"}
    assert [row.leaves for row in report.witnessed] == [len(kinds)]
    assert not (witness.folder / "forks").exists()


async def test_a_silent_witness_delays_nothing_and_a_proof_checks_offline(
    sqlite_store, witness, keys, tmp_path
):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        other_key = str(witness.witness.key._replace(name="silent.example"))
        listed = [f"http://127.0.0.1:{silent.getsockname()[1]}#{other_key}", f"{witness.url}#{witness.key}"]
        async with table_service(sqlite_store, keys=keys.path, public_log={"witnesses": listed}) as system:
            rotate_keys(keys.path, after_s=0)  # the witness knows only the first
            system.tokens.reload_keys()
            player, table = await voided(system, stake=100)
            proved = await prove(player, table, witnesses=[witness.key])
            player.patience = 0
            assert await code_of(prove(player, table, witnesses=[other_key])) == "not_witnessed"
            table.ending.seal.hash = bytes(32)
            assert await code_of(prove(player, table)) == "rewritten_match"
            (key_file := tmp_path / "key.txt").write_bytes((await served(system, "key"))[1])

    public, text = keys.public.by_id.values(), proved.text
    assert check_proof("\ufeff" + text.replace("\n", " \r\n").rstrip(), public, [witness.key]) == proved
    index = text.split("\n")[2]
    for code, forged, trusted, witnesses in (
        ("not_logged", text.replace(index, "index 0"), public, []),
        ("bad_checkpoint", text, [bytes(32)], []),
        ("not_witnessed", text, public, [WITNESS_KEY]),
        ("bad_record", text[:200], public, []),
    ):
        with pytest.raises(Unverified) as raised:
            check_proof(forged, trusted, witnesses)
        assert raised.value.code == code
    proved.save(file := tmp_path / "match.tlog-proof")
    done = await asyncio.to_thread(command, "proof", file, "--key", key_file, "--witness", witness.key)
    assert f"Table {table.id}: its opening and seal are in the log" in done.stdout, done.stderr
    assert "Witnessed by auditor.example" in done.stdout


async def test_a_proof_has_a_slow_witness_though_a_quick_one_is_ahead(
    sqlite_store, witness, keys, monkeypatch, tmp_path
):
    monkeypatch.setattr(witnesses_module, "KEPT_COSIGNATURES", 2)
    slow = Witness(tmp_path / "slow", "slow.example", keys.public, print)
    with serving(slow) as server:
        listed = [f"{server.url}#{slow.key}", f"{witness.url}#{witness.key}"]
        async with table_service(sqlite_store, keys=keys.path, public_log={"witnesses": listed}) as system:
            player, table = await voided(system)
            both = await prove(player, table, witnesses=[witness.key, str(slow.key)])
            slow.add_checkpoint = lambda body: Answer(HTTPStatus.SERVICE_UNAVAILABLE, "")
            last = await prove(*await voided(system), witnesses=[witness.key])
            assert await prove(player, table, witnesses=[witness.key, str(slow.key)]) == both
    async with table_service(sqlite_store, **witness.settings) as system:  # the slow one is listed no more
        assert (await prove(system.client(Role.AUDITOR), table)).size == last.size
        last = await prove(*await voided(system), witnesses=[witness.key])
    with closing(sqlite3.connect(sqlite_store["data"] / "table.sqlite")) as db:
        kept = db.execute("SELECT size FROM cosignatures WHERE witness = ? ORDER BY size", [witness.key])
        assert kept.fetchall() == [(last.size - 1,), (last.size,)]


async def test_a_restore_is_a_new_origin_and_one_that_is_not_owned_up_to_is_a_fork(
    sqlite_store, witness, keys, tmp_path
):
    """The backup is a copy of the files, as with a recovery to a point in time."""
    settings, data = sqlite_store | witness.settings, sqlite_store["data"]
    async with tapete(settings) as system:
        old_player, old_table = await voided(system)
        backed_up = (await prove(old_player, old_table)).checkpoint
    shutil.copytree(data, tmp_path / "backup")
    async with tapete(settings) as system:
        lost = await prove(*await voided(system), witnesses=[witness.key], since=backed_up)

    def go_back():
        shutil.rmtree(data)
        shutil.copytree(tmp_path / "backup", data)

    go_back()
    async with tapete(settings) as system:
        await voided(system)
        assert await code_of(prove(*await voided(system), since=lost.checkpoint)) == "forked_log"
        labels = {"witness": "auditor.example"}
        await eventually(lambda: REGISTRY.get_sample_value("tapete_table_witness_disagrees", labels))
        await eventually(lambda: list(witness.folder.glob("forks/*")))
    shutil.rmtree(proof_of_fork := witness.folder / "forks")

    go_back()
    await clear_up(Settings(**settings), "ana", "a fire")
    async with tapete(settings) as system:
        after = await prove(*await voided(system), witnesses=[witness.key], since=lost.checkpoint)
        earlier = await prove(system.client(Role.AUDITOR), old_table, since=backed_up)
        export = await system.export(tmp_path / "export")
    assert (after.is_new_origin, earlier.origin) == (True, lost.origin)
    assert not proof_of_fork.exists()
    report = audit(export, keys.public, **witness.evidence)
    assert [(each.code, each.expected) for each in report.findings] == [("lost_leaves", str(lost.size))]
    assert any(f"{after.origin} is its new origin" in note for note in report.notes)


async def test_the_first_checkpoint_commits_to_all_that_came_before(sqlite_store, keys, tmp_path):
    """Release 0.1.0 exported one match, cut a period that nobody took to its end, and left another match in play."""
    shutil.unpack_archive(RELEASES / "0.1.0/sqlite.zip", tmp_path / "old")
    shutil.copytree(tmp_path / "old/backup", sqlite_store["data"])
    with closing(sqlite3.connect(sqlite_store["data"] / "table.sqlite")) as db, db:
        ((exported,),) = db.execute("SELECT id FROM matches WHERE period = 1")
        ((live,),) = db.execute("SELECT id FROM matches WHERE ended_at = 0")
        db.execute("UPDATE periods SET digest = ''")
    async with tapete(sqlite_store) as system:
        first = await checkpoint_of(system)
        auditor = system.client(Role.AUDITOR)
        ask = PublicLogServiceStub(auditor.channel("table")).GetProof
        assert (await refusal(auditor.call(ask, GetProofRequest(table_id=exported))))[1] == "BEFORE_THE_LOG"
        await void(system, pb.TablePlan(table_id=live))
        await auditor.export(tmp_path / "again", period=1)
        export, public = await system.export(tmp_path / "export"), system.tokens.keys.public

    start, *rest = leaves_in(export)[: first.size]
    assert start["digests"] == {
        part: json.loads((tmp_path / f"old/export/{part}.jsonl").read_text().splitlines()[-1])["digest"]
        for part in ("ledger", "jackpots", "tables")
    }
    assert {leaf.get("table") or leaf["part"] for leaf in rest} == {live, "ledger", "jackpots"}
    (file := tmp_path / "first.txt").write_text(str(first))
    assert audit([tmp_path / "old/export", export], public, checkpoints=[file]).findings == []


@pytest.mark.parametrize(
    "listed",
    ["https://w.example", f"w.example#{WITNESS_KEY}", f"https://w.example:x#{WITNESS_KEY}", "http://w#a+b+c"],
)
def test_a_witness_that_is_written_wrongly_is_refused(listed):
    with pytest.raises(ValueError, match=r"public_log\.witnesses"):
        Settings(public_log={"witnesses": listed})
