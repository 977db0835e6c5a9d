"""Making a command of a function that calls the running services."""

import functools
import inspect
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Concatenate

import typer

from tapete_cli.options import Address, Config, Data, connected, run, settings_from

if TYPE_CHECKING:
    from tapete.v1.lobby_admin_pb2_grpc import LobbyAdminServiceStub
    from tapete.v1.operations_pb2_grpc import OperationsServiceStub
    from tapete_client import Client
    from tapete_runtime.config.settings import Settings

Why = Annotated[str, typer.Option(help="Recorded with your name.")]

_CONNECTION = [
    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
    for name, option in (("address", Address), ("data", Data), ("config", Config))
]


def as_operator(work: "Callable[Concatenate[Client, ...], Awaitable[None]]") -> Callable[..., None]:
    """The command has the connection's options in place of the function's first parameter, the client."""

    async def connect(settings: "Settings", arguments: dict[str, Any]) -> None:
        async with connected(settings, "operator") as client:
            await work(client, **arguments)

    @functools.wraps(work)
    def command(address: str | None, data: Path | None, config: Path | None, **arguments: Any) -> None:
        run(connect(settings_from(config, address=address, data=data), arguments))

    parameters = [*list(inspect.signature(work).parameters.values())[1:], *_CONNECTION]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def lobby_admin(client: "Client") -> "LobbyAdminServiceStub":
    from tapete.v1.lobby_admin_pb2_grpc import LobbyAdminServiceStub

    return LobbyAdminServiceStub(client.channel("lobby"))


def routed(service: str) -> tuple[tuple[str, str], ...]:
    """The header by which a gateway sends a call of OperationsService to the right service."""
    return (("tapete-service", service),)


def operations(client: "Client", service: str) -> "OperationsServiceStub":
    from tapete.v1.operations_pb2_grpc import OperationsServiceStub

    return OperationsServiceStub(client.channel(service))
