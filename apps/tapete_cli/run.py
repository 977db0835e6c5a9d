"""`tapete up` and `tapete serve`."""

import asyncio
import gc
import resource
import signal
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.options import ADDRESS_FILE, Config, Data, run, settings_from
from tapete_commands.output import say

if TYPE_CHECKING:
    from tapete_runtime.config.settings import Settings

Port = Annotated[int | None, typer.Option(help="The gRPC port; 0 takes any free one.")]
Host = Annotated[str | None, typer.Option(help="The address to listen on.  [default: 127.0.0.1]")]


class ServiceName(StrEnum):
    LOBBY = "lobby"
    TABLE = "table"
    WALLET = "wallet"
    JACKPOT = "jackpot"


def up(port: Port = None, data: Data = None, host: Host = None, config: Config = None) -> None:
    """Run all four services in one process, on one port (7400).

    They keep their state in SQLite under --data, or in PostgreSQL if TAPETE_DATABASE_URL is set.
    """
    gc.disable()  # until `collecting_garbage`, since imports make many objects and little garbage
    run(_up(settings_from(config, port=port, data=data, host=host)))


def serve(service: ServiceName, port: Port = None, host: Host = None, config: Config = None) -> None:
    """Run one replica of one service, on PostgreSQL and NATS.

    It needs TAPETE_DATABASE_URL, TAPETE_NATS_URL and TAPETE_KEYS, and `tapete admin migrate` to have been run.
    """
    gc.disable()  # as in `up`
    run(_serve(settings_from(config, port=port, host=host), service))


async def _up(settings: "Settings") -> None:
    from tapete_cli.wiring import embedded
    from tapete_lobby.launch.running_server import log_worst
    from tapete_runtime.garbage_collection import collecting_garbage

    stop, all_four = _prepare_process(settings), embedded(settings)
    async with collecting_garbage() as collector, all_four as server:
        collector.streams = server.dispatcher.streams
        noted = settings.data / ADDRESS_FILE
        if settings.keys is None:
            noted.write_text(server.address)
        say(f"Tapete is up at {server.address}. Stop it with Ctrl-C.")
        scheme, host = "https" if settings.tls.certificate else "http", server.address.rpartition(":")[0]
        say(
            f"Play at {scheme}://{host}:{server.web_port}. Apps call it too, by WebSocket, Connect or gRPC-Web."
        )
        await log_worst(server.runtimes["lobby"])
        await stop.wait()
        if settings.keys is None:
            noted.unlink(missing_ok=True)


async def _serve(settings: "Settings", name: str) -> None:
    from tapete_cli.wiring import service
    from tapete_runtime.garbage_collection import collecting_garbage
    from tapete_runtime.serving import running

    stop, services = _prepare_process(settings), [service(name)]
    async with collecting_garbage() as collector, running(settings, services, embedded=False) as server:
        collector.streams = server.dispatcher.streams
        if lobby := server.runtimes.get("lobby"):
            from tapete_lobby.launch.running_server import log_worst

            await log_worst(lobby)
        await stop.wait()


def _prepare_process(settings: "Settings") -> asyncio.Event:
    """Gives the event that a signal to stop sets."""
    from tapete_runtime.config.log_output import configure_logs

    configure_logs(settings)
    with suppress(ValueError, OSError):  # each player is a socket
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop
