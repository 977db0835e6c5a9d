import grpc
import pytest

from tapete_rpc.errors import TapeteError


@pytest.mark.parametrize("code", [grpc.StatusCode.UNKNOWN, grpc.StatusCode.INTERNAL])
def test_a_stream_that_a_gateway_breaks_is_tried_again_and_a_servers_fault_is_not(code):
    broken = grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(), "Stream removed")
    assert TapeteError.of(broken).is_passing
    assert not TapeteError(code, "SERVER_FAULT", "The server failed.").is_passing
