"""Starting with a store, or the keys, lost or damaged."""

import asyncio
import re
import shutil

import psycopg
import pytest

from tapete_cli.wiring import service
from tapete_runtime import store_set
from tapete_runtime.auth.key_file import create_keys
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.store_set import prepare_stores
from testkit.harness import tapete
from testkit.processes import command
from tests.operations.release_data import RELEASES

pytestmark = pytest.mark.usefixtures("real_migrations")

ALL = [service(name) for name in SERVICES]
SECRET = "a device's secret"


async def use(store):
    """Gives the coins of a guest, who is credited one more each time."""
    async with tapete(store) as system:
        await (guest := system.client()).sign_in_guest(SECRET)
        return await system.operator().adjust(guest.player_id, 1, "a test")


async def refused(store, said):
    with pytest.raises(SetupError, match=said):
        await use(store)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.sqlite")}


async def test_any_one_file_that_is_lost_damaged_or_foreign_is_refused_and_named(sqlite_store, tmp_path):
    data, other = sqlite_store["data"], tmp_path / "other"
    await use(sqlite_store)
    await prepare_stores(Settings(data=other.mkdir() or other), ALL, may_migrate=True)
    whole = contents(data)
    for name, own in whole.items():
        for said, content in [
            ("is missing or empty", None),
            ("is missing or empty", b""),
            ("is corrupt", own[: len(own) // 2]),
            ("is corrupt", b"not a database" * 100),
            ("is corrupt", own[:-4096] + b"\xff" * 4096),
            ("is not the one", (other / name).read_bytes()),
            ("is not the one", whole["table.sqlite" if name == "lobby.sqlite" else "lobby.sqlite"]),
        ]:
            (data / name).unlink() if content is None else (data / name).write_bytes(content)
            before = contents(data)
            with pytest.raises(SetupError, match=f"{re.escape(str(data / name))}, {said}"):
                await prepare_stores(Settings(**sqlite_store), ALL, may_migrate=True)
            assert contents(data) == before
            (data / name).write_bytes(own)
    assert await use(sqlite_store) == 10_002


async def test_a_dropped_schema_is_not_made_again(postgres_store):
    await use(postgres_store)
    schema = f"{postgres_store['namespace']}_wallet"
    with psycopg.connect(postgres_store["database_url"]) as connection:
        connection.execute(f"DROP SCHEMA {schema} CASCADE")
    migrated = await asyncio.to_thread(command, "admin", "migrate", settings=postgres_store)
    assert (migrated.returncode, schema in migrated.stderr) == (1, True)
    await refused(postgres_store, f"the schema {schema}, is missing or empty")
    await prepare_stores(Settings(**postgres_store), [service("table")], may_migrate=False)  # matches go on


async def test_lost_keys_are_made_again_only_by_the_operator(store):
    await use(store)
    keys = store["data"] / "keys.json"
    keys.write_bytes(b"")
    await refused(store, "keys.json is not a key file")
    keys.unlink()
    await refused(store, "keys.json is missing")
    create_keys(keys)
    assert await use(store) == 10_002


@pytest.mark.parametrize("lost", ["keys.json", *(f"{name}.sqlite" for name in SERVICES)])
async def test_a_folder_of_the_first_release_is_guarded_too(sqlite_store, tmp_path, lost):
    shutil.unpack_archive(RELEASES / "0.1.0/sqlite.zip", tmp_path)
    (shutil.copytree(tmp_path / "backup", sqlite_store["data"]) / lost).unlink()
    await refused(sqlite_store, f"{lost},? is missing")


@pytest.mark.parametrize(("step", "done"), [("migrate", 2), ("_note", 2), ("_note", 6), ("_note", 8)])
async def test_a_first_start_that_broke_off_starts(sqlite_store, monkeypatch, step, done):
    """Four stores are made, four note their own ids, and four the others'. The keys are yet to be made."""
    real, calls = getattr(store_set, step), []

    async def crash_in_turn(*arguments):
        calls.append(await real(*arguments))
        if len(calls) == done:
            raise InterruptedError
        return calls[-1]

    sqlite_store["data"].mkdir()
    (sqlite_store["data"] / "jackpot.sqlite").touch()
    monkeypatch.setattr(store_set, step, crash_in_turn)
    with pytest.raises(InterruptedError):
        await prepare_stores(Settings(**sqlite_store), ALL, may_migrate=True)
    assert await use(sqlite_store) == 10_001
