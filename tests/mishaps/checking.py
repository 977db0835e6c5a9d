"""Asking a server for its health."""

from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tapete_rpc.channels import PROBLEM_HEADER, open_channel


async def health_of(system, service="", name=""):
    """The problem of one service, or of the whole process. Empty while it is serving."""
    async with open_channel(system.address) as channel:
        call = HealthStub(channel).Check(
            HealthCheckRequest(service=name or (service and f"tapete.v1.{service}Service"))
        )
        status, problem = (await call).status, (await call.trailing_metadata()).get(PROBLEM_HEADER) or ""
    assert (status == HealthCheckResponse.SERVING) == (not problem)
    return problem
