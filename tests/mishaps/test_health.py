"""What health says while a store or a job is in trouble, and afterwards."""

import asyncio
import sqlite3
from contextlib import closing

import psycopg
import pytest
from prometheus_client import REGISTRY

from tapete_runtime.events.outbox import Outbox
from tapete_runtime.health import LIVENESS
from tapete_table.match.runner import MatchRunner
from testkit.harness import eventually, played, tapete
from testkit.servers import Postgres
from tests.mishaps.checking import health_of


async def until_serving(system):
    async def is_serving():
        return not await health_of(system)

    await eventually(is_serving)


def gauge(name, /, **labels):
    return REGISTRY.get_sample_value(name, labels)


async def test_a_job_that_keeps_failing_is_its_own_services_problem(sqlite_store, monkeypatch):
    relay, broken = Outbox.relay, {"wallet"}

    async def relay_or_fail(outbox):
        if outbox._db.service in broken:
            raise asyncio.CancelledError
        await relay(outbox)

    monkeypatch.setattr(Outbox, "relay", relay_or_fail)
    async with tapete(sqlite_store, services=["wallet", "jackpot"]) as system:
        assert await eventually(lambda: health_of(system, "Wallet")) == "The job relay_or_fail keeps failing."
        assert await health_of(system)
        assert await health_of(system, "Jackpot") == await health_of(system, name=LIVENESS) == ""
        assert gauge("tapete_job_up", service="wallet", name="relay_or_fail") == 0
        assert [gauge("tapete_serving", service=name) for name in ("wallet", "jackpot")] == [0, 1]
        broken.clear()
        await until_serving(system)
        assert gauge("tapete_job_up", service="wallet", name="relay_or_fail") == 1


async def test_a_database_that_turns_read_only_is_named_and_leaves_the_process_alive(sqlite_store):
    with Postgres() as server, psycopg.connect(server.url, autocommit=True) as admin:

        def set_read_only(state):
            admin.execute(f"ALTER SYSTEM SET default_transaction_read_only = {state}")
            admin.execute("SELECT pg_reload_conf()")

        async with tapete(sqlite_store, database_url=server.url, services=["wallet"]) as system:
            set_read_only("on")
            assert await eventually(lambda: health_of(system)) == "The wallet database is read-only."
            assert (
                gauge("tapete_database_up", service="wallet"),
                await health_of(system, name=LIVENESS),
            ) == (0, "")
            set_read_only("off")
            await until_serving(system)
            admin.execute("DROP SCHEMA tapete_wallet CASCADE")
            assert "is missing" in await eventually(lambda: health_of(system))


@pytest.mark.parametrize("mishap", ["file removed", "table dropped"])
async def test_a_store_that_goes_missing_under_a_server_is_named(sqlite_store, mishap):
    file = sqlite_store["data"] / "wallet.sqlite"
    async with tapete(sqlite_store, services=["wallet"]) as system:
        if mishap == "file removed":
            file.unlink()
        else:
            await asyncio.to_thread(drop_outbox, file)
        assert "The wallet database is missing" in await eventually(lambda: health_of(system))


def drop_outbox(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute("DROP TABLE outbox")


async def test_a_match_that_fails_after_a_commit_is_reloaded_and_plays_on(sqlite_store, monkeypatch):
    on_commit, faults = MatchRunner.on_commit, [RuntimeError("a fault")]

    def fail_once(runner, seq):
        if seq > 10 and faults:
            raise faults.pop()
        on_commit(runner, seq)

    monkeypatch.setattr(MatchRunner, "on_commit", fail_once)
    async with tapete(sqlite_store) as system:
        tables = await played(await system.guests(4), "cinquillo")
    assert (faults, all(table.ending for table in tables)) == ([], True)
