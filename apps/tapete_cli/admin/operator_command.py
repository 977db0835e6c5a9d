"""Making a command of a function that calls the running services."""

import functools
import inspect
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Concatenate, TypeVar

import typer

from tapete_cli.options import Address, Config, Data, connected, run, settings_from
from tapete_commands.output import Failure

if TYPE_CHECKING:
    from tapete.v1.lobby_admin_pb2_grpc import LobbyAdminServiceStub
    from tapete.v1.operations_pb2_grpc import OperationsServiceStub
    from tapete_client import Client
    from tapete_runtime.config.settings import Settings

Command = TypeVar("Command", bound=Callable[..., object])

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

    def command(address: str | None, data: Path | None, config: Path | None, **arguments: Any) -> None:
        trimmed = {name: _trimmed(value) for name, value in arguments.items()}
        run(connect(settings_from(config, address=address, data=data), trimmed))

    return with_parameters(command, like=work, parameters=[*parameters_of(work)[1:], *_CONNECTION])


def _trimmed(value: object) -> object:
    """An id that is pasted often has a space or a line's end around it."""
    if type(value) is list:
        return list(map(_trimmed, value))
    if type(value) is not str:
        return value
    if value.encode(errors="replace").decode() != value:
        raise Failure(f"{value!a} is not UTF-8 text. Set your terminal to UTF-8.", 2)
    return value.strip()


def parameters_of(function: Callable[..., object]) -> list[inspect.Parameter]:
    """As keywords, which is how Typer passes them, so that they can be joined in any order."""
    return [each.replace(kind=each.KEYWORD_ONLY) for each in inspect.signature(function).parameters.values()]


def with_parameters(
    command: Command, *, like: Callable[..., object], parameters: Sequence[inspect.Parameter]
) -> Command:
    """Has Typer see the name and help of `like`, and these parameters."""
    functools.update_wrapper(command, like)
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


async def check_players(client: "Client", *players: str) -> None:
    """Before a listing by player, in which a name or a mistyped id would look like one with no record."""
    for player in filter(None, players):
        await client.inspect_player(player)


def lobby_admin(client: "Client") -> "LobbyAdminServiceStub":
    from tapete.v1.lobby_admin_pb2_grpc import LobbyAdminServiceStub

    return LobbyAdminServiceStub(client.channel("lobby"))


def operations(client: "Client", service: str) -> "OperationsServiceStub":
    from tapete.v1.operations_pb2_grpc import OperationsServiceStub

    return OperationsServiceStub(client.channel(service))
