"""Table replicas on one PostgreSQL, all in this process."""

from contextlib import AsyncExitStack

import pytest

from tapete.v1 import table_pb2 as pb
from tapete_client.connection import read
from tapete_rpc.shards import shard_of
from testkit.harness import eventually, refusal
from tests.table.opened_tables import (
    make_moves,
    on_turn,
    plan,
    players_of,
    registry_of,
    sit_down,
    table_service,
    void,
)

pytestmark = pytest.mark.parametrize("store", ["postgresql"], indirect=True)


def replica(store, first):
    return table_service(store | {"keys": first.settings.keys_file})


async def spread(*systems, counts):
    """Until each serves its own shards, and between them they serve all."""

    def is_so():
        served = [{shard for shard in range(64) if registry_of(each).serves(shard)} for each in systems]
        return sorted(map(len, served)) == counts and len(set().union(*served)) == 64

    await eventually(is_so)


async def test_shards_spread_evenly_as_replicas_come_and_go_and_a_match_goes_with_them(store):
    async with table_service(store) as first, AsyncExitStack() as later:
        await spread(first, counts=[64])
        planned = plan()
        while shard_of(planned.table_id) != 63:  # the first to be given up
            planned = plan()
        tables = await sit_down(first, planned)
        async with replica(store, first) as second:
            await spread(first, second, counts=[32, 32])
            await make_moves(tables, 2)
            third = await later.enter_async_context(replica(store, first))
            await spread(first, second, third, counts=[21, 21, 22])
            await make_moves(tables, 2)
        await spread(first, third, counts=[32, 32])
        await later.aclose()
        await spread(first, counts=[64])
        await make_moves(tables, 2)
    assert sorted(seq for table in tables for seq in table.confirmed) == list(range(7, 13))


async def test_a_replica_forwards_play_watch_move_and_refusals_to_the_owner(store):
    async with table_service(store) as first, replica(store, first) as second:
        await spread(first, second, counts=[32, 32])
        planned = plan()
        owner, other = (
            (first, second) if registry_of(first).serves(shard_of(planned.table_id)) else (second, first)
        )
        tables = await sit_down(other, planned)
        await make_moves(tables, 1)

        stranger = players_of(other, plan())[0]
        spectating = pb.WatchRequest(attach=pb.Attach(table_id=planned.table_id, spectate=True))
        stream = stranger.table.Watch(spectating, metadata=stranger.metadata)
        assert (await read(stream)).update.seq == 7
        table = await on_turn(tables)
        player = players_of(other, planned)[table.seat]
        move = pb.MoveRequest(table_id=table.id, action=pb.Action(move=table.latest.legal_moves[0]))
        answer = (await player.call(player.table.Move, move)).answer
        update = (await read(stream)).update

        assert (answer.seq, answer.receipt) == (update.seq, update.receipt)
        assert await refusal(stranger.call(stranger.table.Move, move)) == ("PERMISSION_DENIED", "NOT_SEATED")
        assert await refusal(stranger.resume(table.id)) == ("PERMISSION_DENIED", "NOT_SEATED")
        assert registry_of(owner).runners[table.id].log.last.seq == 8
        assert not registry_of(other).runners


async def test_what_an_app_draws_by_passes_through_any_replica(store):
    async with table_service(store) as first, replica(store, first) as second:
        await spread(first, second, counts=[32, 32])
        planned = plan()
        other = second if registry_of(first).serves(shard_of(planned.table_id)) else first
        tables = await sit_down(other, planned, structured_moves=True, people=True)
        assert (await on_turn(tables)).latest.structured_moves
        await eventually(lambda: tables[0].people[1].connected)
        tables[1].close()
        await eventually(lambda: not tables[0].people[1].connected)
        ending = await void(other, planned)
        *_, last = [each async for each in players_of(other, planned)[0].replay(planned.table_id)]
        assert last.update.ending == ending
