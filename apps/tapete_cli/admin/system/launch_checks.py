"""`tapete admin check`: the launch checks, of the running server or else of the settings here."""

import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.operator_command import lobby_admin
from tapete_cli.options import Address, Config, Data, connected, run, settings_from
from tapete_commands.output import Failure, Json, print_json, say

if TYPE_CHECKING:
    from tapete.v1.lobby_admin_pb2 import LaunchCheck
    from tapete_runtime.config.settings import Settings

_SOURCE = "server_not_asked"
"""The code of the first line, which says whose settings were judged."""


def check(
    local: Annotated[
        bool, typer.Option("--local", help="Judge the settings here, and ask no server.")
    ] = False,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="A fault that you accept. It can be repeated.")
    ] = None,
    as_json: Json = False,
    address: Address = None,
    data: Data = None,
    config: Config = None,
) -> None:
    """Say what would hurt in public, why, and which setting mends it.

    It judges the running server, or else the settings here. It exits with 1 if it finds a fault that you have
    not accepted.
    """
    from tapete_lobby.launch.checks import CHECKS

    accepted, codes = set(accept or ()), [_SOURCE, *(each.code for each in CHECKS)]
    if unknown := sorted(accepted.difference(codes)):
        raise Failure(f"--accept: there is no check {unknown[0]}. The checks are {', '.join(codes)}.", 2)
    settings = settings_from(config, address=address, data=data)
    results = _of_settings(settings, "--local was given.", ok=True) if local else run(_of_server(settings))
    if as_json:
        print_json([{"code": each.code, "ok": each.ok, "sentence": each.sentence} for each in results])
    else:
        _print(results, accepted)
    if any(not each.ok and each.code not in accepted for each in results):
        raise typer.Exit(1)


async def _of_server(settings: "Settings") -> "list[LaunchCheck]":
    """Falls back on the settings here, which is a fault if the operator said where the server is."""
    from tapete.v1.lobby_admin_pb2 import LaunchCheck, ListLaunchChecksRequest
    from tapete_client import TapeteError
    from tapete_runtime.config.errors import SetupError

    try:
        async with connected(settings, "operator") as client:
            client.patience = 1
            listed = await client.call(lobby_admin(client).ListLaunchChecks, ListLaunchChecksRequest())
    except (Failure, SetupError) as error:
        return _of_settings(settings, str(error), ok=not (settings.address or settings.lobby_address))
    except TapeteError as error:
        if error.reason != "UNIMPLEMENTED":
            raise
        return _of_settings(settings, "The lobby is of release 0.1.0.", ok=False, is_upgraded=False)
    sentence = f"These are the settings and pools of the server at {client.addresses.lobby}."
    return [LaunchCheck(code=_SOURCE, ok=True, sentence=sentence), *listed.checks]


def _of_settings(
    settings: "Settings", why: str, *, ok: bool, is_upgraded: bool | None = None
) -> "list[LaunchCheck]":
    from tapete.v1.lobby_admin_pb2 import LaunchCheck
    from tapete_lobby.launch.checks import run_checks
    from tapete_lobby.launch.deployment import Deployment

    unseen = "Pools" if is_upgraded is not None else "Pools and the upgrade"
    sentence = f"These are the settings here, not a server's. {unseen} were not checked. {why}"
    return [
        LaunchCheck(code=_SOURCE, ok=ok, sentence=sentence),
        *run_checks(Deployment(settings, is_upgraded=is_upgraded)),
    ]


def _print(results: "list[LaunchCheck]", accepted: set[str]) -> None:
    source, *checks = results
    for each in (source, *sorted(checks, key=lambda each: not each.ok)):
        verdict = "ok" if each.ok else "accepted" if each.code in accepted else "FAULT"
        text = each.sentence if each.ok else f"{each.code}: {each.sentence}"
        for line in textwrap.wrap(
            f"{verdict:9}{text}", 100, subsequent_indent=" " * 9, break_on_hyphens=False
        ):
            say(line)
