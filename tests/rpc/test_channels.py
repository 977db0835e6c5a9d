"""A channel finds replicas that are new, or back."""

import asyncio
import socket
import struct

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from tapete_rpc import renewable_channel
from tapete_rpc.channels import open_channel
from tapete_runtime.rpc import ports
from testkit.harness import eventually, tapete
from testkit.servers import free_port
from tests.table.opened_tables import make_moves, plan, sit_down, table_service


@pytest.fixture(autouse=True)
def _renewed_at_once(monkeypatch):
    monkeypatch.setattr(renewable_channel, "LEAST_LIFE_SECONDS", 0)
    monkeypatch.setattr(renewable_channel, "_FAILING_SECONDS", 0)


class NameServer(asyncio.DatagramProtocol):
    """It gives `addresses` for any name, by RFC 1035. With none, the name does not exist."""

    addresses = ()

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, asker):
        question = query[12 : query.index(0, 12) + 5]
        found = self.addresses if question[-4:-2] == b"\0\1" else ()
        header = struct.pack("!5H", 0x8180 if self.addresses else 0x8183, 1, len(found), 0, 0)
        records = [struct.pack("!3HIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(each) for each in found]
        self.transport.sendto(query[:2] + header + question + b"".join(records), asker)


@pytest.fixture
async def names():
    loop = asyncio.get_running_loop()
    transport, server = await loop.create_datagram_endpoint(NameServer, local_addr=("127.0.0.1", 0))
    server.target = f"dns://127.0.0.1:{transport.get_extra_info('sockname')[1]}/table.test."
    yield server
    transport.close()


async def test_a_name_that_is_back_is_found_with_no_wait_for_the_back_off(sqlite_store, names):
    port = free_port()
    async with table_service(sqlite_store, port=port), open_channel(f"{names.target}:{port}") as channel:
        check = HealthStub(channel).Check
        with pytest.raises(grpc.aio.AioRpcError, match=r"table\.test"):
            await check(HealthCheckRequest())
        names.addresses = ["127.0.0.1"]
        assert (await check(HealthCheckRequest())).status == 1


async def test_a_stream_outlives_the_connection_being_left_but_not_the_channel(sqlite_store):
    async with table_service(sqlite_store) as system:
        async with open_channel(system.address) as channel:
            watching = (stub := HealthStub(channel)).Watch(HealthCheckRequest())
            await watching.read()
            channel.leave()
            await stub.Check(HealthCheckRequest())
            assert not watching.done()
        assert watching.cancelled()
        with pytest.raises(grpc.aio.UsageError):
            await stub.Check(HealthCheckRequest())


async def test_a_new_replica_gets_calls_from_an_old_channel_and_no_match_is_cut(
    postgres_store, names, monkeypatch, capfd
):
    monkeypatch.setattr(ports, "CONNECTION_SECONDS", 0.3)
    monkeypatch.setattr(renewable_channel, "_FAILING_SECONDS", 3600)
    store, names.addresses = postgres_store | {"port": free_port()}, ["127.0.0.1"]
    async with table_service(store) as old, open_channel(f"{names.target}:{store['port']}") as channel:
        tables = await sit_down(old, plan())
        calls, check = [table._call for table in tables], HealthStub(channel).Check
        await check(HealthCheckRequest())

        async def has_reached_the_wallet():
            asked = check(HealthCheckRequest(service="tapete.v1.WalletService"))
            return not isinstance((await asyncio.gather(asked, return_exceptions=True))[0], Exception)

        # Another service, so that only it knows the name that is asked about, and it takes none of the shards.
        newcomer = {"host": "127.0.0.2", "keys": old.settings.keys_file}
        async with tapete(store | newcomer, services=["wallet"]):
            names.addresses = ["127.0.0.1", "127.0.0.2"]
            await eventually(has_reached_the_wallet)
        await make_moves(tables, 4)
        assert [table._call for table in tables] == calls
    assert "goaway" not in capfd.readouterr().err.lower()
