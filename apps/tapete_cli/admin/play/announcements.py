"""Commands about what the operator tells every player."""

from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.formatting import document
from tapete_cli.admin.operator_command import Why, as_operator
from tapete_commands.output import Json, print_json, print_table, say
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from tapete_client import Client


@as_operator
async def announce(
    client: "Client",
    text: str,
    why: Why,
    hours: Annotated[int, typer.Option(min=1, max=720, help="For how long it is shown.")] = 24,
    key: Annotated[
        str | None, typer.Option(help="Your id for it. A repeat under it tells nobody again.")
    ] = None,
) -> None:
    """Tell every player something: now if they are online, or else when they next come."""
    made = await client.notifications.announce(text, why, hours * 3600, key)
    say(f"Announcement {made.id} is shown until {moment(made.expires_ms)}.")


@as_operator
async def announcements(client: "Client", as_json: Json = False) -> None:
    """List the announcements that are being shown."""
    live = await client.notifications.announcements()
    if as_json:
        print_json(list(map(document, live)))
    else:
        print_table(["Id", "Until", "Text"], [(each.id, moment(each.expires_ms), each.text) for each in live])


@as_operator
async def withdraw_announcement(client: "Client", announcement: str, why: Why) -> None:
    """Take an announcement out of every inbox."""
    await client.notifications.withdraw_announcement(announcement, why)
    say(f"Announcement {announcement} is withdrawn.")
