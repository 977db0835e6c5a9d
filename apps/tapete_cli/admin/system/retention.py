"""`tapete admin prune`: deleting the logs of periods that have been exported."""

from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.formatting import document
from tapete_cli.admin.operator_command import as_operator
from tapete_commands.output import Failure, Json, print_json, say

if TYPE_CHECKING:
    from tapete_client import Client


@as_operator
async def prune(
    client: "Client",
    through: Annotated[
        int | None,
        typer.Option(min=1, max=10**9, metavar="PERIOD", help="Prune this period and all before it."),
    ] = None,
    why: Annotated[str, typer.Option(help="Recorded with your name. Needed with --through.")] = "",
    as_json: Json = False,
) -> None:
    """Show which periods' match logs can be pruned, or with --through prune them.

    Pruning cannot be undone: your exports are then the only copy of those logs.
    """
    if bool(through) != bool(why):
        raise Failure("To prune, give both --through and --why. To see what can be pruned, give neither.", 2)
    found = await (client.prune_logs(through, why) if through else client.retention())
    if as_json:
        print_json(document(found))
        return
    pruned = found.pruned_through
    say(f"Logs are pruned through period {pruned}." if pruned else "No logs are pruned.")
    if found.deleted_through < pruned:
        say(
            f"The server is deleting them in the background, and has reached period {found.deleted_through + 1}."
        )
    if found.prunable_through > pruned:
        count = f"{found.prunable_matches:,}{' or more' if found.more_matches else ''}"
        say(
            f"You can prune through period {found.prunable_through}. Matches that would lose their logs: {count}."
        )
    say(found.sentence)
