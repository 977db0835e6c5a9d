"""A replica that is known to be dead loses its lease at once, and one that is alive does not keep losing it."""

import socket
from contextlib import AsyncExitStack

import pytest

from tapete.v1 import table_pb2 as pb
from tapete_client.connection import read
from tapete_table.cluster import balancer, links
from tapete_table.storage import lease_store
from testkit.harness import eventually, refusal
from tests.table.cluster.test_links import link_from, plan_at, two_replicas
from tests.table.cluster.test_replicas import replica, spread
from tests.table.opened_tables import make_moves, players_of, registry_of, sit_down, table_service
from tests.table.streams.test_pings import PING, attached


@pytest.fixture(autouse=True)
def _leases_of_an_hour(monkeypatch):
    for module in (lease_store, balancer):
        monkeypatch.setattr(module, "LEASE_MS", 3_600_000)


def balancer_of(system):
    return system.server.runtimes["table"].apis[0][1]._forwarding._balancer


def epochs_of(system):
    return {shard: lease.epoch for shard, lease in registry_of(system).leases.items()}


async def test_a_replica_whose_link_and_port_close_is_taken_over_without_its_lease(
    postgres_store, monkeypatch
):
    monkeypatch.setattr("tapete_runtime.serving._GRACE_SECONDS", 0.01)
    async with table_service(postgres_store) as survivor, AsyncExitStack() as life:
        owner = await life.enter_async_context(replica(postgres_store, survivor))
        await spread(survivor, owner, counts=[32, 32])
        await eventually(lambda: link_from(survivor, owner))
        tables = await sit_down(survivor, plan_at(owner))
        await make_moves(tables, 2)
        owner.server.runtimes["table"].before_stop.remove(balancer_of(owner).resign)
        await life.aclose()
        await spread(survivor, counts=[64])
        await make_moves(tables, 2)
    assert sorted(seq for table in tables for seq in table.confirmed) == [7, 8, 9, 10]


async def test_a_live_replica_keeps_its_shards_when_a_link_breaks_and_is_robbed_once_at_most(postgres_store):
    async with two_replicas(postgres_store) as (owner, other):
        link, epochs = await eventually(lambda: link_from(other, owner)), epochs_of(owner)
        judge, accused = balancer_of(other), balancer_of(owner)
        link.abort()
        await eventually(lambda: link_from(other, owner) not in (link, None))
        await judge.take_for_dead(accused.me, silent_for=600)  # it has renewed its lease since
        assert (judge._taken_for_dead, epochs_of(owner)) == ({}, epochs)

        async with accused._renewing:
            await judge.take_for_dead(accused.me, 0)
            await spread(other, counts=[64])
        await spread(owner, other, counts=[32, 32])
        async with accused._renewing:
            await judge.take_for_dead(accused.me, 0)
            await judge.balance()
            assert accused.me in judge._cluster.live


async def test_a_link_that_goes_silent_ends_its_streams(postgres_store):
    async with two_replicas(postgres_store) as (owner, other):
        link = await eventually(lambda: link_from(other, owner))
        await sit_down(other, planned := plan_at(owner))
        call, _ = await attached(players_of(other, planned)[0], planned)
        link._socket.ping_timeout = 0.5
        link._socket.transport.pause_reading()
        await call.write(PING)
        assert await read(call) == pb.PlayResponse()  # from the replica that forwards it
        assert await refusal(read(call)) == ("UNAVAILABLE", "TABLE_MOVING")


async def test_a_knock_tells_an_open_port_from_a_shut_one_and_a_silent_one():
    """Once a listener's queue is full, its kernel drops newcomers in silence."""
    with socket.create_server(("127.0.0.1", 0), backlog=0) as listener:
        place = listener.getsockname()
        assert await links._knock(*place) is None
        assert await links._knock(*place) == 0.75
    assert await links._knock(*place) == 0
