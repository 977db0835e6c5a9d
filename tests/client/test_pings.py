"""A seat pings a silent connection, and leaves one that does not answer."""

import asyncio
from functools import partial
from types import SimpleNamespace

import pytest
from grpc.aio import AioRpcError

from chaos.deployment.links import network
from tapete.v1.table_pb2 import ListKeysRequest
from tapete_client import pings
from tapete_client import table as table_module
from tapete_client.connection import reading
from tapete_rpc import renewable_channel, socket_channel
from tapete_rpc.errors import TapeteError, unavailable
from tapete_rpc.socket_client import SocketClient
from testkit.harness import SOCKET, eventually
from testkit.servers import free_port
from tests.client.faults import link_to
from tests.table.opened_tables import make_moves, on_turn, plan, players_of, sit_down
from tests.transports import each_transport


@pytest.fixture
def silences(monkeypatch):
    """The `Pings` of each stream that was given up for an unanswered ping. All is about ten times as fast."""
    met, should_leave = [], pings.Pings.should_leave

    def noting(self, error):
        met.extend([self] * (error.reason == "SILENCE"))
        return should_leave(self, error)

    monkeypatch.setattr(pings.Pings, "should_leave", noting)
    monkeypatch.setattr(table_module, "reading", partial(reading, silence=3600))
    monkeypatch.setattr(pings, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(pings, "ANSWER_SECONDS", 0.1)
    for module in (renewable_channel, socket_channel):
        monkeypatch.setattr(module, "LEAST_LIFE_SECONDS", 0.1)
    return met


@each_transport
async def test_each_seat_leaves_an_address_that_goes_silent_for_the_other(system, silences):
    port = system.server.web_port if system.transport == SOCKET else int(system.address.split(":")[1])
    async with network() as links:
        first, second = await links.link_to(port), await links.link_to(port)
        system.address = f"{first.address},{second.address}"
        system.socket_address = f"ws://{first.address},ws://{second.address}"
        tables = await sit_down(system, plan())
        await first.stall(3600)
        await make_moves(tables, 4)
        await first.cut()
        await second.stall(3600)
        await make_moves(tables, 4)
    assert set(silences) == {table._pings for table in tables}
    assert sorted(seq for table in tables for seq in table.confirmed) == list(range(7, 15))


@each_transport
async def test_a_seat_keeps_a_silent_stream_whose_pings_are_answered(system, silences, monkeypatch):
    monkeypatch.setattr(pings, "_SECOND_LOOK_SECONDS", (30, 30))
    planned = plan()
    table, *_ = await sit_down(system, planned)
    watching = await players_of(system, plan())[0].watch(planned.table_id)
    call, heard, watched = table._call, [], []
    monkeypatch.setattr(table, "_take", heard.append)
    monkeypatch.setattr(watching, "_take", watched.append)
    await eventually(lambda: sum(not response.ByteSize() for response in heard) >= 6, 20)  # unasked: 30 s
    assert (table._call, silences) == (call, [])
    assert len(watched) < 5


@each_transport
async def test_a_seat_settles_down_with_a_server_that_is_only_slow(system, silences):
    """A round trip takes 0.6 s, and a new connection up to three. The wait for an answer goes 0.1, 0.2, ... 3.2 s."""
    planned = plan()
    seat = (await on_turn(await sit_down(system, planned))).seat
    async with link_to(system) as link:
        table = await players_of(system, planned)[seat].resume(planned.table_id)
        await link.delay(0.3)
        await eventually(lambda: table._pings in silences)
        assert (await table.move(table.latest.legal_moves[0])).seq == 7
    assert silences.count(table._pings) <= 6


def test_a_replica_that_only_turns_a_seat_away_is_left_ever_more_seldom(monkeypatch):
    """After 1.5 s, and the time for an answer: 1.4 s, and then 2.8, 5.6, 10 and 10."""
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(pings, "time", clock)
    seat, left_at = pings.Pings(), []
    for clock.now in range(40):
        left_at += [clock.now] * seat.should_leave(unavailable("TABLE_MOVING", "Try again."))
    assert left_at == [3, 3 + 5, 8 + 8, 16 + 12]


async def test_ten_seconds_after_leaving_even_a_new_stream_gets_the_short_wait_again(silences):
    seat, answers = pings.Pings(), [True]
    seat._answer_seconds, seat._left_at = 0.2, seat._left_at - 10

    def answer_once():
        if answers and answers.pop():
            seat.heard_at = pings.time.monotonic()

    with pytest.raises(TapeteError, match="gone silent"):
        async with seat.watching(answer_once):
            await asyncio.Future()
    assert (answers, seat._answer_seconds) == ([], 0.1)


async def test_a_seat_keeps_its_place_in_the_servers_queue_until_its_first_answer(silences, monkeypatch):
    monkeypatch.setattr(pings, "FIRST_QUIET_SECONDS", 3600)
    seat, sent = pings.Pings(), []

    async def answered_late_and_once():
        async with seat.watching(lambda: sent.append("ping")):
            await asyncio.sleep(5 * pings.QUIET_SECONDS)
            sent.append("answer")
            seat.heard_at = pings.time.monotonic()
            await asyncio.Future()

    with pytest.raises(TapeteError, match="gone silent"):
        await asyncio.wait_for(answered_late_and_once(), 20)
    assert sent == ["answer", "ping"]


@pytest.mark.parametrize(("addresses", "waits"), [(1, [None] * 5), (2, [1, 2, 4, 5, 5])])
async def test_a_socket_gives_up_on_an_address_soon_only_if_it_has_another(monkeypatch, addresses, waits):
    asked, run = [], SocketClient.run

    def noting(self, url, **options):
        asked.append(options.get("open_timeout"))
        return run(self, url, **options)

    monkeypatch.setattr(SocketClient, "run", noting)
    channel = socket_channel.SocketChannel([f"ws://127.0.0.1:{free_port()}" for _ in range(addresses)])
    for _ in waits:
        with pytest.raises(AioRpcError, match="no connection"):
            await channel.unary_unary("/any")(b"")
    assert asked == waits


async def test_a_client_keeps_to_one_of_the_tables_addresses(system, monkeypatch):
    peers, identify = set(), system.server.dispatcher.identify

    def noting(headers, peer):
        if (caller := identify(headers, peer)).id == "test":
            peers.add(peer())
        return caller

    monkeypatch.setattr(system.server.dispatcher, "identify", noting)
    async with network() as links:
        ways = [await links.link_to(int(system.address.split(":")[1])) for _ in range(2)]
        system.address = ",".join(way.address for way in ways)
        client = system.operator()
        for _ in range(20):
            await client.call(client.table.ListKeys, ListKeysRequest())
    assert len(peers) == 1
