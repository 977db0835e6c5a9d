"""Ways to come between the SDK and a real server."""

from contextlib import asynccontextmanager

import grpc

from chaos.deployment.links import network
from testkit.harness import SOCKET


@asynccontextmanager
async def link_to(system):
    """Clients that are made inside this block connect through the link, which can be cut."""
    async with network() as links:
        is_socket = system.transport == SOCKET
        link = await links.link_to(system.server.web_port if is_socket else int(system.address.split(":")[1]))
        system.address, system.socket_address = link.address, f"ws://{link.address}"
        yield link


def lost_connection():
    return grpc.aio.AioRpcError(
        grpc.StatusCode.UNAVAILABLE, grpc.aio.Metadata(), grpc.aio.Metadata(), "Lost."
    )


def watch_calls(stub, name, after=lambda count: None):
    """Gives the list of requests made to a unary method. `after` runs once the server has dealt with each."""
    method, requests = getattr(stub, name), []

    async def call(request, **options):
        requests.append(request)
        try:
            return await method(request, **options)
        finally:
            after(len(requests))

    setattr(stub, name, call)
    return requests
