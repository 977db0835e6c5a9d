"""Options that several commands have, and what they lead to."""

import asyncio
import getpass
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from tapete_commands.output import Failure
from tapete_runtime.config.amounts import refuse_separators

if TYPE_CHECKING:
    from tapete_client import Client
    from tapete_client.transports import Tls
    from tapete_runtime.config.settings import Settings

Result = TypeVar("Result")

Config = Annotated[Path | None, typer.Option(help="A TOML file of settings. Also TAPETE_CONFIG.")]
Data = Annotated[Path | None, typer.Option(help="The data folder of `tapete up`.  [default: tapete-data]")]
Address = Annotated[
    str | None, typer.Option(help="HOST:PORT of `tapete up` or of a gateway, or a ws:// or wss:// address.")
]


def game_typed(typed: str) -> str:
    from tapete_runtime.config.game_names import game_id

    return game_id(typed)


GameId = Annotated[str, typer.Argument(callback=game_typed, help="An id or a name from `tapete games`.")]

SOCKET_SCHEMES = ("ws://", "wss://")
ADDRESS_FILE = "address"
"""Under the data folder, while `tapete up` runs."""


def run(work: Coroutine[Any, Any, Result]) -> Result:
    import uvloop

    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        return runner.run(work)


def settings_from(config: Path | None, **flags: Any) -> "Settings":
    from tapete_runtime.config.settings import SERVICES
    from tapete_runtime.config.sources import load_settings

    if flags.get("address"):  # the flag wins over each service's own address too
        flags |= {f"{service}_address": flags["address"] for service in SERVICES}
    return load_settings(config, **flags)


@asynccontextmanager
async def connected(settings: "Settings", role: str) -> "AsyncIterator[Client]":
    """A client of the running services, with the `token` setting or else with the keys."""
    from tapete_client import TapeteError
    from tapete_runtime.config.settings import SERVICES

    settings = with_address(settings)
    async with _client(settings, role) as client:
        try:
            yield client
        except TapeteError as error:
            if not (error.is_from_grpc and error.is_passing):
                raise
            where = ", ".join(dict.fromkeys(map(settings.address_of, SERVICES)))
            raise Failure(f"Tapete does not answer at {where}. Start it, or give its --address.") from None


def tls_for(settings: "Settings", *addresses: str) -> "Tls":
    """The `tls` settings, in the form that a client of these addresses takes."""
    from tapete_runtime.config.pem_files import socket_tls
    from tapete_runtime.rpc.service_client import client_tls

    credentials = client_tls(settings.tls)
    schemes = {
        address.partition("://")[0] if address.startswith(SOCKET_SCHEMES) else "" for address in addresses
    }
    if credentials is None or schemes == {""}:
        return credentials or False
    if schemes != {"wss"}:
        raise Failure(
            "The `tls` settings are set, so give every address as HOST:PORT, or every one with wss://.", 2
        )
    return socket_tls(settings.tls)


def with_address(settings: "Settings") -> "Settings":
    from tapete_runtime.config.settings import EMBEDDED_PORT

    noted = settings.data / ADDRESS_FILE
    if settings.address:
        return settings
    if noted.is_file():
        return settings.model_copy(update={"address": noted.read_text().strip()})
    return (
        settings if settings.keys else settings.model_copy(update={"address": f"127.0.0.1:{EMBEDDED_PORT}"})
    )


def _client(settings: "Settings", role: str) -> "Client":
    from tapete_client import Addresses, Client
    from tapete_runtime.config.settings import SERVICES

    addresses = Addresses(*map(settings.address_of, SERVICES))
    tls = tls_for(settings, *map(settings.address_of, SERVICES))
    options: dict[str, Any] = {"tls": tls, "server_name": settings.tls.server_name, "patience": 5}
    if token := settings.token.strip():
        return Client(addresses, token=token, **options)
    if settings.keys is None and not settings.keys_file.exists():
        raise Failure(
            f"This needs an {role}'s token in TAPETE_TOKEN, or the server's keys: give --data or TAPETE_KEYS."
        )
    from tapete_cli.key_holder import KeyHolder

    return KeyHolder(addresses, settings.keys_file, role, user_name(), **options)


def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "operator"


def coins_from(low: int, high: int) -> Callable[[str], int]:
    """The `parser` of an amount of coins. Typer's own would read `1.000` as one coin."""

    def coins(typed: str) -> int:
        try:
            refuse_separators(typed)
        except ValueError as error:
            raise typer.BadParameter(f"{error}.") from None
        with suppress(InvalidOperation):
            if low <= (amount := Decimal(typed)) <= high and amount == int(amount):
                return int(amount)
        raise typer.BadParameter(f"give a whole number from {low} to {high}, in digits alone.")

    return coins
