"""What happens to a match when the process that owns it dies, hangs, or loses the database."""

import asyncio
import signal
from contextlib import AsyncExitStack

import pytest

from chaos.deployment.cluster import cluster
from tapete.v1 import table_pb2 as pb
from tapete_client import Client, TapeteError
from tapete_client.connection import read
from tapete_rpc.shards import shard_of
from testkit.harness import Clients, eventually
from tests.table.opened_tables import make_moves, on_turn, plan, players_of, sit_down


@pytest.fixture
async def system(tmp_path):
    counts = {"lobby": 0, "table": 2, "wallet": 0, "jackpot": 0}
    async with cluster(tmp_path, {}, counts) as running, AsyncExitStack() as stack:
        await eventually(running.is_balanced)
        system = Clients(running.addresses.table, running.deployment.tokens, stack)
        system.cluster = running
        yield system
        assert running.complaints() == []


async def owner_of(system, planned):
    owned = await system.cluster.shards_of()
    return next((replica for replica in owned if shard_of(planned.table_id) in owned[replica]), None)


async def taken_from(system, planned, owner):
    async def successor():
        found = await owner_of(system, planned)
        return found is not owner and found

    return await eventually(successor)


async def logged(system, planned):
    return await system.cluster.query(
        "SELECT seq, kind, data, action_id FROM tapete_table.entries"
        f" WHERE table_id = '{planned.table_id}' AND kind NOT IN ('open', 'ready', 'start') ORDER BY seq"
    )


async def test_play_resumes_after_sigterm_and_sigkill_with_no_move_or_turn_lost(system):
    planned = plan(clock_percent=12)  # a turn of 2.4 s, which is shorter than a lease
    tables = await sit_down(system, planned)
    await make_moves(tables, 3)

    first = await owner_of(system, planned)
    first.signal(signal.SIGTERM)
    second = await taken_from(system, planned, first)
    await make_moves(tables, 3)

    second.signal(signal.SIGKILL)  # before anything slow, since the turn's clock runs until then
    assert await first.ended() == 0
    await asyncio.gather(first.start(), make_moves(tables, 3))
    await second.start()

    confirmed = sorted((seq, "move", move) for table in tables for seq, move in table.confirmed.items())
    assert [entry[:3] for entry in await logged(system, planned)][:9] == confirmed  # then nobody played on


async def test_a_woken_former_owner_writes_nothing_and_confirms_nothing(system):
    planned = plan()
    tables = await sit_down(system, planned)
    seat, owner = (await on_turn(tables)).seat, await owner_of(system, planned)
    stale_move, true_move = tables[seat].latest.legal_moves[:2]
    for table in tables:
        table.close()
    token = players_of(system, planned)[seat].token
    async with Client(owner.process.address, token=token) as direct:
        stream = direct.table.Play(metadata=direct.metadata)
        await stream.write(pb.PlayRequest(attach=pb.Attach(table_id=planned.table_id)))
        await read(stream)
        owner.signal(signal.SIGSTOP)
        await stream.write(pb.PlayRequest(action=pb.Action(id="stale", move=stale_move)))

        successor = await taken_from(system, planned, owner)
        async with Client(successor.process.address, token=token) as other:
            asked = pb.MoveRequest(table_id=planned.table_id, action=pb.Action(id="true", move=true_move))
            answer = (await other.call(other.table.Move, asked)).answer
        owner.signal(signal.SIGCONT)

        with pytest.raises(TapeteError) as ended:
            await eventually(lambda: has_news(stream))
    assert ended.value.reason == "TABLE_MOVING"
    await eventually(system.cluster.is_balanced)
    assert await logged(system, planned) == [(answer.seq, "move", true_move, "true")]


async def has_news(stream):
    """A heartbeat is none."""
    return (await read(stream)).ByteSize()


async def test_an_owner_cut_off_from_the_database_sends_its_players_to_its_successor(system):
    planned = plan()
    tables = await sit_down(system, planned)
    owner = await owner_of(system, planned)
    for table in tables:
        table.close()
    async with Client(owner.process.address, token=players_of(system, planned)[0].token) as direct:
        watching = pb.WatchRequest(attach=pb.Attach(table_id=planned.table_id))
        stream = direct.table.Watch(watching, metadata=direct.metadata)
        await read(stream)
        await owner.links["postgres"].stall(60)
        await taken_from(system, planned, owner)
        with pytest.raises(TapeteError) as ended:
            await eventually(lambda: has_news(stream), 8)
    assert ended.value.reason == "TABLE_MOVING"


async def test_players_stuck_on_a_hung_replica_lose_no_turn_at_its_tables_or_anothers(system):
    (hung, own), _ = (await system.cluster.shards_of()).items()
    plans = [plan(clock_percent=25) for _ in range(40)]  # turns of 5 s, which is `clocks.grace` too
    chosen = {shard_of(each.table_id) in own: each for each in plans}.values()
    system.address = hung.process.address
    matches = await asyncio.gather(*(sit_down(system, planned) for planned in chosen))

    hung.signal(signal.SIGSTOP)
    await asyncio.sleep(10)
    hung.signal(signal.SIGCONT)

    await asyncio.gather(*(make_moves(tables, 1) for tables in matches))
    assert [[kind for _, kind, _, _ in await logged(system, planned)] for planned in chosen] == [["move"]] * 2


async def test_players_who_are_slow_to_come_back_after_a_database_crash_lose_no_turn(system):
    """As those are who reconnect into a hung replica."""
    planned = plan(clock_percent=25)
    for table in await sit_down(system, planned):
        table.close()
    await asyncio.to_thread(system.cluster.postgres.stop)
    await asyncio.sleep(1)
    await asyncio.to_thread(system.cluster.postgres.start)
    await asyncio.sleep(9)

    await make_moves([await player.resume(planned.table_id) for player in players_of(system, planned)], 1)
    assert [kind for _, kind, _, _ in await logged(system, planned)] == ["move"]
