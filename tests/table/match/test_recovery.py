"""First entries, restarts, epochs, and logs that do not replay."""

import asyncio

import sqlalchemy as sa

from tapete.v1 import table_pb2 as pb
from tapete_cli.demo_players import play_as_bot
from tapete_rpc.shards import shard_of
from tapete_runtime.auth.tokens import Role
from tapete_runtime.clock import now_ms
from tapete_table.storage.group_commit import Group, commit
from tapete_table.storage.schema import entries, shards
from testkit.harness import refusal
from tests.table.opened_tables import (
    log_of,
    make_moves,
    news,
    on_turn,
    open_table,
    plan,
    players_of,
    sit_down,
    table_service,
    void,
)

OPENED, ABORTED, BUSY = pb.OPEN_STATE_OPENED, pb.OPEN_STATE_ABORTED, pb.OPEN_STATE_BUSY


async def abort(system, planned):
    lobby = system.client(Role.SERVICE)
    return (await lobby.call(lobby.table.Abort, pb.AbortRequest(plans=[planned]))).states[0]


def entry_row(table, seq, **changed):
    row = {"table_id": table, "seq": seq, "at": now_ms(), "kind": "move", "seat": 0, "data": "play 99z"}
    return {**row, "deadline": 0, "hash": "00" * 32, "action_id": "", **changed}


async def test_whichever_of_open_and_abort_is_logged_first_wins(store):
    opened, aborted, raced = plan(stake=100), plan(stake=100), [plan() for _ in range(10)]
    async with table_service(store) as system:
        assert [await open_table(system, opened), await abort(system, opened)] == [OPENED, OPENED]
        assert [await abort(system, aborted), await open_table(system, aborted)] == [ABORTED, ABORTED]
        for planned in raced:
            assert len(set(await asyncio.gather(open_table(system, planned), abort(system, planned)))) == 1
        ended = (await news(system))[f"ended:{aborted.table_id}:wallet"].match_ended
    assert [(seat.match_number, seat.paid) for seat in ended.seats] == [(1, 0)] * 4
    async with table_service(store) as system:
        assert [await abort(system, opened), await open_table(system, aborted)] == [OPENED, ABORTED]


async def test_a_plan_that_the_rules_refuse_is_aborted(store):
    unknown, twice = plan(), plan()
    unknown.game, twice.seats[1].player_id = "poker", twice.seats[0].player_id
    bad = [
        unknown,
        twice,
        plan(seats=3),
        plan(stake=100, bots=1),
        plan("dobble", stake=100),
        plan(options={"x": 1}),
    ]
    async with table_service(store) as system:
        assert [await open_table(system, planned) for planned in bad] == [ABORTED] * len(bad)


async def test_a_full_replica_refuses_new_matches_and_logs_nothing(store):
    first, second = plan(), plan()
    async with table_service(store, limits={"live_tables": 1}) as system:
        assert await open_table(system, first) == OPENED
        assert await open_table(system, second, may_be_busy=True) == BUSY
        await void(system, first)
        assert await open_table(system, second) == OPENED


async def test_a_restart_brings_a_match_back_and_costs_no_turn(store, server_clock):
    server_clock.stop()
    planned = plan(clock_percent=10)
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        await make_moves(tables, 5)
        before = (await on_turn(tables)).latest
    server_clock.advance((before.deadline_ms - now_ms()) / 1000 + 0.1)
    async with table_service(store) as system:
        tables = [await player.resume(planned.table_id) for player in players_of(system, planned)]
        after = (await on_turn(tables)).latest
        assert (after.seq, after.receipt, after.view) == (before.seq, before.receipt, before.view)
        assert after.deadline_ms > now_ms()
        await asyncio.gather(*map(play_as_bot, tables))
        assert "late" not in {entry["kind"] for entry in await log_of(system, planned)}


async def test_a_commit_stores_only_the_shards_whose_epoch_it_has(store):
    async with table_service(store) as system:
        db = system.server.runtimes["table"].db
        async with db.read() as connection:
            epochs = dict(await connection.rows(sa.select(shards.c.id, shards.c.epoch)))
        rows = [entry_row("current", 1, shard=0), entry_row("stale", 1, shard=1)]
        assert await commit(db, Group({0: epochs[0], 1: epochs[1] - 1}, rows)) == {0}
        async with db.read() as connection:
            assert await connection.rows(sa.select(entries.c.table_id)) == [("current",)]


async def test_play_goes_on_unharmed_when_the_epoch_is_raised_under_it(store):
    planned = plan()
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        own = shards.update().where(shards.c.id == shard_of(planned.table_id))
        for _ in range(3):
            async with system.server.runtimes["table"].db.write() as connection:
                await connection.run(own.values(epoch=shards.c.epoch + 1))
            await make_moves(tables, 2)
        await asyncio.gather(*map(play_as_bot, tables))
        logged = {
            entry["seq"]: entry["data"] for entry in await log_of(system, planned) if entry["kind"] == "move"
        }
    assert {seq: move for table in tables for seq, move in table.confirmed.items()} == logged


async def test_a_match_that_does_not_replay_is_set_aside_and_its_neighbours_play_on(store):
    broken, sound = plan(stake=100), plan()
    async with table_service(store) as system:
        last = (await sit_down(system, broken))[0].latest.seq
        await sit_down(system, sound)
        async with system.server.runtimes["table"].db.write() as connection:
            await connection.insert(entries, [entry_row(broken.table_id, last + 1)])
    async with table_service(store) as system:
        resuming = players_of(system, broken)[0].resume(broken.table_id)
        assert await refusal(resuming) == ("FAILED_PRECONDITION", "TABLE_SET_ASIDE")
        await asyncio.gather(
            *[play_as_bot(await each.resume(sound.table_id)) for each in players_of(system, sound)]
        )
        operator = system.operator()
        inspected = await operator.call(
            operator.table.InspectTable, pb.InspectTableRequest(table_id=broken.table_id)
        )
        assert inspected.fault.startswith(f"Entry {last + 1} does not replay")
        assert list((await void(system, broken)).paid) == [100] * 4
        assert f"ended:{broken.table_id}:wallet" in await news(system)
