"""A call that ends badly is freed at once. Or a pest's requests would pile up until the next full collection."""

import gc

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from tapete.v1 import lobby_pb2
from tapete_client.connection import read
from tapete_runtime.rpc.access import Caller
from testkit.harness import eventually, refusal, tapete
from tests.transports import each_transport


@pytest.fixture
def callers():
    """Those that the test has made and that are still in memory, with no collector to help."""

    def alive():
        return [
            each for each in gc.get_objects(generation=0) if type(each) is Caller and each.role != "service"
        ]

    gc.collect()
    gc.disable()
    yield alive
    gc.enable()


@each_transport
async def test_a_refused_call_and_a_refused_stream_leave_nothing(sqlite_store, callers):
    async with tapete(sqlite_store) as system:
        ana = await system.guest()
        assert (await refusal(ana.cancel("nothing")))[0] == "NOT_FOUND"
        joining = ana.lobby.Join(lobby_pb2.JoinRequest(game="nothing"), metadata=ana.metadata)
        assert (await refusal(read(joining)))[1] == "UNKNOWN_GAME"
        await eventually(lambda: not callers())


@each_transport
async def test_a_stream_that_its_client_cancels_leaves_nothing(sqlite_store, callers):
    async with tapete(sqlite_store) as system:
        ana = await system.guest()
        joining = ana.lobby.Join(lobby_pb2.JoinRequest(game="brisca"), metadata=ana.metadata)
        await read(joining)
        assert callers()
        joining.cancel()
        await eventually(lambda: not callers())


async def test_a_refused_health_check_leaves_nothing(sqlite_store, callers):
    async with tapete(sqlite_store) as system, grpc.aio.insecure_channel(system.server.address) as channel:
        with pytest.raises(grpc.aio.AioRpcError, match="NOT_FOUND"):
            await HealthStub(channel).Check(HealthCheckRequest(service="nothing"))
        await eventually(lambda: not callers())
