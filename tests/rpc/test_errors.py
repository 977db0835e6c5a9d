"""A refusal's form on the wire, which apps in any language read."""

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2

from tapete_rpc.errors import TapeteError
from tapete_runtime.rpc.grpc_handlers import _abort

DETAILS = "grpc-status-details-bin"


async def failure_of(error):
    """What a client gets when a real server refuses its call with this error."""

    async def refuse(request, context):
        await _abort(context, error)

    methods = {"Refuse": grpc.unary_unary_rpc_method_handler(refuse)}
    server = grpc.aio.server(handlers=[grpc.method_handlers_generic_handler("test", methods)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
            with pytest.raises(grpc.aio.AioRpcError) as refused:
                await channel.unary_unary("/test/Refuse")(b"")
    finally:
        await server.stop(None)
    return refused.value


@pytest.mark.parametrize("sentence", ["Wait.", " Dominó: 100%41 \n\0 🂡 ", ""])
async def test_a_refusal_travels_as_a_standard_rich_status(sentence):
    sent = TapeteError(grpc.StatusCode.UNAVAILABLE, "BUSY", sentence, retry_after=1.5, metadata={"seat": 2})
    failure = await failure_of(sent)
    assert (failure.code(), failure.details()) == (grpc.StatusCode.UNAVAILABLE, sentence)

    status = status_pb2.Status.FromString(failure.trailing_metadata()[DETAILS])
    info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
    assert status.details[0].Unpack(info)
    assert status.details[1].Unpack(retry)
    assert (status.code, status.message, info.domain, info.reason) == (14, sentence, "tapete", "BUSY")
    assert (retry.retry_delay.seconds, retry.retry_delay.nanos) == (1, 500_000_000)

    read = TapeteError.of(failure)
    assert (read.reason, read.retry_after, read.metadata) == ("BUSY", 1.5, {"seat": "2"})


@pytest.mark.parametrize(
    "details", [b"\xff", status_pb2.Status(code=5, message="Other.").SerializeToString()]
)
def test_unreadable_or_contradictory_details_leave_the_plain_status(details):
    trailers = grpc.aio.Metadata((DETAILS, details))
    read = TapeteError.of(grpc.aio.AioRpcError(grpc.StatusCode.ABORTED, grpc.aio.Metadata(), trailers, "No."))
    assert (read.reason, read.sentence) == ("ABORTED", "No.")
