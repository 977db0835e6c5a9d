"""Commands about how the server is running: its status, maintenance, changed settings and webhooks."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.formatting import document, print_listing
from tapete_cli.admin.operator_command import Why, as_operator
from tapete_cli.options import game_typed
from tapete_commands.output import Json, print_json, say
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from tapete.v1.operations_pb2 import LiveSetting
    from tapete_client import Client


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


def _setting_typed(typed: str) -> str:
    section, *game, field = typed.split(".") if "." in typed else ("", typed)
    return ".".join([section.lower(), *map(game_typed, game), field.lower()])


SettingName = Annotated[
    str, typer.Argument(callback=_setting_typed, help="One that `tapete admin settings` lists.")
]


@as_operator
async def status(client: "Client", as_json: Json = False) -> None:
    """Show what is going on: matches, queues, reports, pauses and maintenance."""
    now = await client.status()
    if as_json:
        print_json(document(now))
        return
    say(f"Matches in play: {now.live_matches:,}. Players waiting: {now.waiting_tickets:,}.")
    say(f"Open reports: {now.open_reports:,}.")
    if now.paused_games:
        say(f"Paused: {', '.join(now.paused_games)}.")
    if now.maintenance:
        say("Maintenance is on, so no match starts.")


@as_operator
async def maintenance(
    client: "Client", switch: Annotated[Switch, typer.Argument(case_sensitive=False)], why: Why
) -> None:
    """Begin or end maintenance, in which matches finish and none starts."""
    refunded = await client.set_maintenance(switch is Switch.ON, why)
    if switch is Switch.OFF:
        say("Maintenance is over.")
    else:
        say(
            f"Maintenance is on. Tickets refunded: {refunded}. `tapete admin status` counts the matches left."
        )


@as_operator
async def settings(
    client: "Client",
    every: Annotated[bool, typer.Option("--all", help="Also the games' own that are as by default.")] = False,
    as_json: Json = False,
) -> None:
    """List the settings that can be changed without a restart."""
    listed = [
        each
        for each in await client.settings.all()
        if every
        or as_json
        or each.changed_ms
        or not each.name.startswith("games.")
        or each.value not in ("null", "true")
    ]
    print_listing(
        listed,
        as_json,
        ["Setting", "Value", "Started with", "Changed"],
        lambda each: (
            each.name,
            _with_unit(each, each.value),
            _with_unit(each, each.started_with),
            f"{moment(each.changed_ms)} by {each.changed_by}" if each.changed_ms else "",
        ),
    )


@as_operator
async def set_setting(client: "Client", name: SettingName, value: str, why: Why) -> None:
    """Change a setting on every replica. It then wins over the file and the environment, until `unset`."""
    changed = await client.settings.change(name, value, why)
    say(
        f"{changed.name} is {_with_unit(changed, changed.value)}. `tapete admin check` says whether that could hurt."
    )


@as_operator
async def unset(client: "Client", name: SettingName, why: Why) -> None:
    """Put a changed setting back to what the replicas were started with."""
    changed = await client.settings.change(name, None, why)
    say(f"{changed.name} is {_with_unit(changed, changed.value)}.")


def _with_unit(setting: "LiveSetting", value: str) -> str:
    """So that whoever types a rake of 5 sees that it is not 5%."""
    is_in_basis_points = setting.name.endswith(("rake", "share")) and value.isdecimal()
    return f"{value} ({int(value) / 100:g}%)" if is_in_basis_points else value


@as_operator
async def webhooks(client: "Client", as_json: Json = False) -> None:
    """List the webhooks, and how far behind the feed each is."""
    print_listing(
        await client.webhooks.all(),
        as_json,
        ["Webhook", "Host", "Position", "Behind", "Failures", "Problem"],
        lambda each: (each.name, each.host, each.position, each.behind, each.failures, each.problem),
    )


@as_operator
async def resume_webhook(
    client: "Client",
    name: str,
    why: Why,
    after: Annotated[
        int | None,
        typer.Option(min=0, max=2**62, metavar="POSITION", help="Go on with the feed's entry after this."),
    ] = None,
) -> None:
    """Have a webhook tried again now. With --after, move it back to send entries again, or on to skip some."""
    moved = await client.webhooks.resume(name, why, after=after)
    say(f"{name} goes on after position {moved.position:,}. Entries to send: {moved.behind:,}.")
