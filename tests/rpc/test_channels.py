"""A channel finds replicas that are new, or back."""

import asyncio

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from tapete_rpc import renewable_channel
from tapete_rpc.renewable_channel import RenewableChannel
from tapete_runtime.rpc import ports
from testkit.harness import eventually
from testkit.servers import free_port
from tests.table.opened_tables import make_moves, plan, sit_down, table_service


@pytest.fixture(autouse=True)
def _renewed_at_once(monkeypatch):
    monkeypatch.setattr(renewable_channel, "LEAST_LIFE_SECONDS", 0)
    monkeypatch.setattr(renewable_channel, "_FAILING_SECONDS", 0)


async def test_a_channel_that_reaches_nobody_starts_afresh_under_its_stubs(sqlite_store):
    async with table_service(sqlite_store) as system:
        targets = iter([f"127.0.0.1:{free_port()}", system.address])
        async with RenewableChannel(lambda: grpc.aio.insecure_channel(next(targets))) as channel:
            check = HealthStub(channel).Check
            with pytest.raises(grpc.aio.AioRpcError):
                await check(HealthCheckRequest())
            for _ in range(2):  # a third channel would find no target
                assert (await check(HealthCheckRequest())).status == 1


async def test_a_stream_outlives_the_connection_being_left_but_not_the_channel(sqlite_store):
    async with table_service(sqlite_store) as system:
        async with RenewableChannel(lambda: grpc.aio.insecure_channel(system.address)) as channel:
            watching = (stub := HealthStub(channel)).Watch(HealthCheckRequest())
            await watching.read()
            channel.leave()
            await stub.Check(HealthCheckRequest())
            assert not watching.done()
        assert watching.cancelled()
        with pytest.raises(grpc.aio.UsageError):
            await stub.Check(HealthCheckRequest())


async def test_an_old_connection_takes_no_new_calls_and_its_match_plays_on(postgres_store, monkeypatch, capfd):
    monkeypatch.setattr(ports, "CONNECTION_SECONDS", 0.3)
    async with table_service(postgres_store) as system:
        tables = await sit_down(system, plan())
        calls, peers, dispatcher = [table._call for table in tables], set(), system.server.dispatcher
        identify = dispatcher.identify
        monkeypatch.setattr(dispatcher, "identify", lambda *who: peers.add(who[1]()) or identify(*who))
        check = HealthStub(tables[0]._connection.channel("table")).Check

        async def has_used_four_connections():
            await asyncio.gather(check(HealthCheckRequest()), return_exceptions=True)
            return len(peers) >= 4

        await eventually(has_used_four_connections)
        await make_moves(tables, 4)
        assert [table._call for table in tables] == calls
    assert "goaway" not in capfd.readouterr().err.lower()
