"""Backups taken under load, and what follows a restore."""

import asyncio
import json
import shutil
import sqlite3
import threading
import uuid
from contextlib import closing

import nats
import psycopg
import pytest

from tapete.v1.events_pb2 import END_KIND_VOIDED
from tapete.v1.operations_pb2 import ListChangesRequest
from tapete.v1.operations_pb2_grpc import OperationsServiceStub
from tapete_audit import audit
from tapete_cli.admin.play.matches import live_tables
from tapete_cli.admin.system.after_restore import clear_up
from tapete_runtime.auth.key_file import create_keys
from tapete_runtime.auth.tokens import Role
from tapete_runtime.backup.folder import restore_backup, stores_of, take_backup
from tapete_runtime.backup.sqlite_stores import SqliteStores
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import Settings
from testkit.harness import eventually, played, seated, settled, tapete
from testkit.processes import command
from tests.operations.load import Crowd


async def admin(store, *arguments):
    done = await asyncio.to_thread(command, "admin", *arguments, settings=store)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def test_a_backup_taken_under_load_restores_and_audits_clean(whole_store, tmp_path):
    store = whole_store
    async with tapete(store, clocks={"percent": 1000, "ticket": 600}) as system:
        *busy, waiter = await system.guests(13)
        slow = await system.guests(4)
        halted = await seated(slow, "brisca", 500)
        waiting = asyncio.create_task(waiter.join("mus", 100))
        await eventually(waiter.tickets)
        async with Crowd(busy) as crowd:
            await crowd.made_moves(150)
            await system.export(tmp_path / "first")
            await admin(store, "backup", tmp_path / "backup")
        waiting.cancel()
        await system.operator().adjust(waiter.player_id, 777, "lost with the rest")
        with pytest.raises(SetupError, match=r"Stop (it|every service)"):
            restore_backup(Settings(**store), tmp_path / "backup", "ana", "a fire", replace=True)

    assert "What was there is now in" in await admin(
        store, "restore", tmp_path / "backup", "--replace", "--why=a fire"
    )
    with pytest.raises(SetupError, match="Run `tapete admin restored`"):
        async with tapete(store):
            pass
    cleared = json.loads(await admin(store, "restored", "--why=a fire", "--json"))
    assert min(cleared["voided_matches"], cleared["refunded_tickets"]) >= 1
    assert cleared["next_period"] == 2

    async with tapete(store) as system:
        busy, slow = ([system.client(Role.PLAYER, each.player_id) for each in old] for old in (busy, slow))
        waiter, operator = system.client(Role.PLAYER, waiter.player_id), system.operator()
        assert [(await each.balance()).available for each in (*slow, waiter)] == [10_000] * 5
        assert not any([(await each.balance()).held or await each.tickets() for each in (*busy, waiter)])
        assert await live_tables(operator) == []
        ending = (await slow[0].resume(halted[0].id)).ending
        assert (ending.kind, ending.void_reason) == (END_KIND_VOIDED, "a fire")
        listing = OperationsServiceStub(operator.channel("wallet")).ListChanges
        changes = (await operator.call(listing, ListChangesRequest(service="wallet"))).changes
        assert [(each.action, each.why) for each in changes] == [
            ("restored", "a fire"),
            ("restore", "a fire"),
        ]
        await played(busy[:4], "brisca", 100)
        await settled(busy)
        periods = [tmp_path / "first", await system.export(tmp_path / "second")]
        assert audit(periods, system.tokens.keys.public).findings == []


async def test_after_an_operators_own_restore_no_clock_runs_and_no_lost_event_arrives(
    embedded, server_urls, tmp_path
):
    """Three bots have cards to pass, and by the operator's settings they would do so at once."""
    async with tapete(embedded, clocks={"percent": 1000, "bot_delay": 1000}) as system:
        await (await system.guest()).join("hearts", bots=True)
    namespace = f"t{uuid.uuid4().hex}"
    async with await nats.connect(server_urls[1]) as bus:
        await bus.jetstream().add_stream(name=namespace, subjects=[f"{namespace}.events.*"])
        await bus.jetstream().publish(f"{namespace}.events.wallet", b"the end of a match that is live again")
        entries = _count(embedded["data"] / "table.sqlite", "entries")
        settings = Settings(**embedded, nats_url=server_urls[1], namespace=namespace, clocks={"bot_delay": 0})
        assert (await clear_up(settings, "ana", "a flood")).voided_matches == 1
        assert (await bus.jetstream().stream_info(namespace)).state.messages == 0
    assert _count(embedded["data"] / "table.sqlite", "entries") == entries + 1
    assert (await clear_up(settings, "ana", "again")).voided_matches == 0


def _count(path, table):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_the_four_sqlite_files_are_copied_as_of_one_instant(tmp_path):
    """One writer goes round the files in turn, so at any instant their counts step down once at most."""
    files, is_done = SqliteStores.files, threading.Event()
    dbs = [sqlite3.connect(tmp_path / name, isolation_level=None, check_same_thread=False) for name in files]
    for db in dbs:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; CREATE TABLE rounds (n)")

    def write():
        while not is_done.wait(0.0001):
            for db in dbs:
                db.execute("INSERT INTO rounds VALUES (1)")

    (writer := threading.Thread(target=write)).start()
    seen = set()
    try:
        while len(seen) < 15:
            (copy := tmp_path / "copy").mkdir()
            SqliteStores(tmp_path).copy_to(copy)
            counts = [_count(copy / name, "rounds") for name in files]
            assert counts == sorted(counts, reverse=True)
            assert counts[0] - counts[-1] <= 1
            seen.add(counts[0])
            shutil.rmtree(copy)
    finally:
        is_done.set()
        writer.join()


async def test_a_restore_that_cannot_be_right_is_refused_and_changes_nothing(whole_store, tmp_path):
    async with tapete(whole_store):
        settings, backup = Settings(**whole_store), tmp_path / "backup"
        take_backup(settings, backup)
    with pytest.raises(SetupError, match="is not empty"):
        take_backup(settings, backup)
    manifest, stored = backup / "manifest.json", backup / stores_of(settings).files[0]
    whole = {path: path.read_bytes() for path in (manifest, stored)}
    create_keys(tmp_path / "other keys")
    other_store = {"database_url": "" if settings.database_url else "postgresql://unused"}

    for said, changed, damage in [
        ("With --replace", {}, {}),
        ("lacks the key", {"keys": tmp_path / "other keys"}, {}),
        ("TAPETE_DATABASE_URL", other_store, {}),
        ("is damaged", {}, {stored: whole[stored][:-1]}),
        ("needs a newer Tapete", {}, {manifest: b'{"format": 2}'}),
        ("is not a manifest", {}, {manifest: whole[manifest][:40]}),
    ]:
        for path, content in (whole | damage).items():
            path.write_bytes(content)
        with pytest.raises(SetupError, match=said):
            restore_backup(settings.model_copy(update=changed), backup, "ana", "a drill", replace=False)
    async with tapete(whole_store) as system:
        await system.guest()


async def test_a_dump_that_breaks_off_leaves_the_schemas_where_they_were(embedded, new_database, tmp_path):
    store = embedded | {"database_url": new_database()}
    async with tapete(store):
        take_backup(Settings(**store), tmp_path / "backup")
    dump = tmp_path / "backup/postgresql.dump"
    dump.write_bytes(dump.read_bytes()[:-200])
    change = {"at": 0, "who": "ana", "action": "restore", "target": "", "why": "100% o'clock"}
    with pytest.raises(SetupError, match="pg_restore failed"):
        stores_of(Settings(**store)).restore_from(tmp_path / "backup", change, "1")
    with psycopg.connect(store["database_url"]) as connection:
        names = connection.execute("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'tapete%' ORDER BY 1")
        assert [name for (name,) in names] == [
            "tapete_jackpot",
            "tapete_lobby",
            "tapete_table",
            "tapete_wallet",
        ]
