"""Turns, leases and the audit while the machine's clock is stepped."""

import asyncio

import pytest

from tapete_audit import audit
from tapete_cli.demo_players import play_as_bot
from tapete_client import verify
from tapete_runtime import clock
from tapete_table.storage.lease_store import LEASE_MS, LeaseStore
from tapete_table.storage.schema import replicas
from testkit.harness import eventually, played, seated, settled, tapete
from tests.table.opened_tables import inspected, log_of, plan, players_of, sit_down, table_service

HOUR = 3600


def restart_with_the_clock_behind(monkeypatch, server_clock, seconds):
    server_clock.step(-seconds)
    monkeypatch.setattr(clock, "_clock", clock.SteadyClock())


async def runs_out_and_verifies(system, planned, server_clock):
    """A game of Simon ends when its one seat is late."""
    (player,) = players_of(system, planned)
    table = await player.resume(planned.table_id)
    assert 0 < table.latest.deadline_ms - table.info.server_time_ms <= 100
    server_clock.resume()
    await table.play(lambda view, legal: None)
    await verify(player, table)
    log = await log_of(system, planned)
    assert [entry["kind"] for entry in log[-2:]] == ["late", "end"]
    assert log[-2]["at"] - log[0]["at"] < 60_000


async def test_a_turn_runs_out_after_the_clock_is_set_back(sqlite_store, server_clock):
    server_clock.stop()
    planned = plan("simon", 1, clock_percent=1)
    async with table_service(sqlite_store, clocks={"grace": 0}) as system:
        await sit_down(system, planned)
        server_clock.step(-HOUR)
        await runs_out_and_verifies(system, planned, server_clock)


@pytest.mark.parametrize("seconds", [HOUR, 1000 * HOUR])
async def test_a_turn_runs_out_after_a_restart_with_the_clock_behind_the_log(
    store, server_clock, monkeypatch, seconds
):
    server_clock.stop()
    planned = plan("simon", 1, clock_percent=1)
    async with table_service(store) as system:
        await sit_down(system, planned)
    restart_with_the_clock_behind(monkeypatch, server_clock, seconds)
    async with table_service(store, clocks={"grace": 0}) as system:
        await runs_out_and_verifies(system, planned, server_clock)


async def test_a_step_forward_costs_no_turn_and_every_seat_is_told_the_new_time(sqlite_store, server_clock):
    server_clock.stop()
    planned = plan(clock_percent=1000)
    async with table_service(sqlite_store) as system:
        tables = await sit_down(system, planned)
        before = await inspected(system, planned)
        server_clock.step(HOUR)
        now = before.table.server_time_ms + HOUR * 1000
        await eventually(lambda: all(table.latest.table.server_time_ms == now for table in tables))
        assert {(table.latest.seq, table.latest.deadline_ms) for table in tables} == {
            (before.seq, now + 200_000)
        }


async def test_a_lease_from_before_the_databases_clock_was_set_back_has_run_out(store):
    async with table_service(store) as system:
        db = system.server.runtimes["table"].db
        async with db.write() as connection:
            expires_at = clock.now_ms() + HOUR * 1000 + LEASE_MS
            await connection.insert(replicas, [{"id": "dead", "address": "gone:1", "expires_at": expires_at}])
            assert "dead" in (await LeaseStore(db, "me", "").cluster_state(connection)).expired


async def test_staked_matches_are_paid_and_audited_across_steps_and_a_restart(
    sqlite_store, server_clock, monkeypatch, tmp_path
):
    async with tapete(sqlite_store) as system:
        players = await system.guests(2)
        tables = await seated(players, "domino-express", 100)
        server_clock.step(-HOUR)
        await asyncio.gather(*map(play_as_bot, tables))
        await settled(players)
        first = await system.export(tmp_path / "first")
    restart_with_the_clock_behind(monkeypatch, server_clock, HOUR)
    async with tapete(sqlite_store) as system:
        players = await system.guests(2)
        await played(players, "domino-express", 100)
        await settled(players)
        second = await system.export(tmp_path / "second")
    assert not audit([first, second]).findings
