"""Commands about players' reports of each other."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.formatting import Most, document, first_of, word
from tapete_cli.admin.operator_command import Why, as_operator, check_players
from tapete_commands.output import Json, print_json, print_table, say
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from tapete_client import Client


class State(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    ALL = "all"


@as_operator
async def reports(
    client: "Client",
    state: Annotated[State, typer.Option(case_sensitive=False, help="Which reports to list.")] = State.OPEN,
    player: Annotated[str, typer.Option(help="Only the reports of this player.")] = "",
    reporter: Annotated[str, typer.Option(help="Only those that this player has made.")] = "",
    most: Most = 200,
    as_json: Json = False,
) -> None:
    """List players' reports of each other, oldest first."""
    from tapete.v1 import reports_pb2 as pb

    states = {State.OPEN: pb.REPORT_STATE_OPEN, State.CLOSED: pb.REPORT_STATE_CLOSED}
    await check_players(client, player, reporter)
    wanted = states.get(state, pb.REPORT_STATE_UNSPECIFIED)
    found = await first_of(client.reports.all(wanted, player, reporter), most)
    if as_json:
        print_json(list(map(document, found)))
        return
    print_table(
        ["Report", "Time", "State", "For", "Player", "Name", "Reporter"],
        [
            (
                each.id,
                moment(each.created_ms),
                word(pb.ReportState, each.state),
                word(pb.ReportReason, each.reason),
                each.player_id,
                each.display_name,
                each.reporter_id,
            )
            for each in found
        ],
    )


@as_operator
async def report(client: "Client", report: str, as_json: Json = False) -> None:
    """Show a report, with the chat that it quotes."""
    from tapete.v1.reports_pb2 import ReportReason
    from tapete.v1.table_pb2 import Phrase

    found = await client.reports.get(report)
    if as_json:
        print_json(document(found))
        return
    shown = found.report
    reason = word(ReportReason, shown.reason)
    say(f"{shown.reporter_id} reported {shown.player_id} for {reason}, {moment(shown.created_ms)}.")
    for label, text in (("Name", shown.display_name), ("Table", shown.table_id), ("Comment", shown.comment)):
        if text:
            say(f"{label}: {text}")
    say(
        f"Closed by {shown.closed_by}, {moment(shown.closed_ms)}: {shown.why}" if shown.closed_ms else "Open."
    )
    parts = {shown.player_id: "reported", shown.reporter_id: "reporter"}
    lines = [
        (
            moment(each.sent_ms),
            each.player_id,
            parts.get(each.player_id, ""),
            each.text or Phrase.Name(each.phrase),
        )
        for each in found.chat
    ]
    if lines:
        print_table(["Time", "Player", "Who", "Said"], lines)


@as_operator
async def close_report(client: "Client", report: str, why: Why) -> None:
    """Close a report. To act on the player as well, use `suspend`."""
    await client.reports.close(report, why)
    say(f"The report {report} is closed.")
