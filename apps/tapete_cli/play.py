"""`tapete play`."""

import asyncio
import difflib
import signal
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.device_secrets import device_secret
from tapete_cli.options import Config, GameId, coins_from, run, settings_from, tls_for
from tapete_commands.output import Failure, progress

if TYPE_CHECKING:
    from tapete.v1.lobby_pb2 import GameOffer
    from tapete_client import Client
    from tapete_runtime.config.settings import Settings
    from tapete_terminal.session import TableRequest

_FIRST_PATIENCE, _PATIENCE = 3, 300
_LEARNERS_PERCENT = 300
_RACES_AGAINST_TIME = ("dobble", "simon")


def play(
    game: GameId,
    address: Annotated[
        str | None,
        typer.Option(
            help="A server's HOST:PORT, or its ws:// or wss:// address. Without it, you play bots here."
        ),
    ] = None,
    stake: Annotated[
        int, typer.Option(parser=coins_from(0, 10**9), help="Coins to play for, at a server.")
    ] = 0,
    seats: Annotated[int | None, typer.Option(min=1, max=1000, help="The size of table.")] = None,
    cards: Annotated[int | None, typer.Option(min=1, max=1000, help="How many bingo cards to buy.")] = None,
    bots: Annotated[
        bool, typer.Option("--bots", help="At a server, play bots: at once, or with a stake if nobody comes.")
    ] = False,
    private: Annotated[
        bool, typer.Option("--private", help="At a server, host a private table, or come back to yours.")
    ] = False,
    code: Annotated[
        str | None, typer.Option(help="At a server, join the private table that has this code.")
    ] = None,
    config: Config = None,
) -> None:
    """Play a game in the terminal, by keyboard or mouse."""
    from tapete_rules import GAMES

    settings = settings_from(config, address=address)
    if code is not None and not code.strip():
        raise Failure("--code is empty. Give the code that the table's host has sent you.", 2)
    if code and seats:
        raise Failure("The table's host chooses its size. Leave --seats out.", 2)
    if not settings.address:
        _check_known(game, list(GAMES))
        if stake:
            raise Failure("Bots play for no coins. To play for a stake, give a server's --address.", 2)
        if private or code:
            raise Failure("A private table needs a server. Give its --address.", 2)
    if private + bool(code) + bots > 1:
        raise Failure("Choose one of --private, --code and --bots.", 2)
    if not (sys.stdin.isatty() and sys.stdout.isatty() and sys.stderr.isatty()):
        raise Failure("This needs a terminal. For bots that play with none, see `tapete simulate`.", 2)

    async def sit_down() -> None:
        from tapete_terminal.session import TableRequest

        async with at_server(settings) if settings.address else at_home(settings) as client:
            offers = {offer.id: offer for offer in await client.games()}
            _check_known(game, list(offers))
            _check_cards(offers[game], cards)
            await _show(
                client,
                TableRequest(
                    offers[game],
                    stake,
                    seats or 0,
                    cards or 0,
                    bots or not settings.address,
                    private,
                    code or "",
                ),
            )

    run(sit_down())


@asynccontextmanager
async def at_home(given: "Settings") -> "AsyncIterator[Client]":
    """A guest of services that last as long as the block. Of the settings, only clocks and games apply."""
    with TemporaryDirectory(prefix="tapete-play-") as folder, (Path(folder) / "log").open("w") as log:
        async with AsyncExitStack() as stack:
            with progress("Laying the table"):
                from tapete_cli.wiring import embedded
                from tapete_client import Client
                from tapete_runtime.config.log_output import configure_logs

                settings = _home_settings(given, Path(folder))
                with redirect_stderr(log):
                    configure_logs(settings)
                server = await stack.enter_async_context(embedded(settings))
                client = await stack.enter_async_context(Client(server.address))
                await client.sign_in_guest()
            yield client


@asynccontextmanager
async def at_server(settings: "Settings") -> "AsyncIterator[Client]":
    from tapete_client import Client, TapeteError

    address, tls = settings.address, tls_for(settings, settings.address)
    async with Client(
        address, tls=tls, server_name=settings.tls.server_name, patience=_FIRST_PATIENCE
    ) as client:
        try:
            with progress(f"Calling {address}"):
                await client.sign_in_guest(device_secret(address))
            client.patience = _PATIENCE
            yield client
        except TapeteError as error:
            if not (error.is_from_grpc and error.is_passing):
                raise
            advice = "Run this again to take up your seat." if client.token else "Is it running?"
            raise Failure(f"Tapete does not answer at {address}. {advice}") from None


def _home_settings(given: "Settings", folder: Path) -> "Settings":
    """Turns are longer than at a server, since nobody is kept waiting."""
    from tapete_rules import GAMES
    from tapete_runtime.config.settings import Settings

    games = dict(given.games)
    for game in GAMES.values():
        is_set = given.game(game.id).clock_percent or "percent" in given.clocks.model_fields_set
        if not (is_set or game.room or game.id in _RACES_AGAINST_TIME):
            games[game.id] = given.game(game.id).model_copy(update={"clock_percent": _LEARNERS_PERCENT})
    return Settings.model_validate(
        {"data": folder / "data", "port": 0, "log_level": "warning", "clocks": given.clocks, "games": games}
    )


def _check_known(game: str, known: Sequence[str]) -> None:
    if game not in known:
        close = difflib.get_close_matches(game.lower(), known, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"The games are {', '.join(known)}."
        raise Failure(f"There is no game called {game}. {advice}", 2)


def _check_cards(offer: "GameOffer", cards: int | None) -> None:
    if cards and not offer.room:
        raise Failure(f"--cards is for bingo, not {offer.name}.", 2)


async def _show(client: "Client", request: "TableRequest") -> None:
    """A closed terminal or a signal to stop keeps the seat, to be taken up again."""
    from tapete_terminal.app import PlayApp

    app = PlayApp(client, request)
    for number in (signal.SIGHUP, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, app.exit)
    if failure := await app.run_async():
        raise failure
    if app.return_code:
        raise typer.Exit(app.return_code)
