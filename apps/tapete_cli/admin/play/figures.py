"""Commands about the totals of each day, winners, and pairs of players."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tapete_cli.admin.formatting import Most, check_is_new, first_of, print_listing
from tapete_cli.admin.operator_command import as_operator, check_players
from tapete_cli.options import game_typed
from tapete_commands.output import Json, say, warn
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from collections.abc import Sequence

    from google.protobuf.descriptor import Descriptor

    from tapete_client import Client

Csv = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Write them to this new file instead.")
]


@as_operator
async def figures(
    client: "Client",
    first: Annotated[
        str,
        typer.Option("--from", metavar="DAY", help="As 2026-12-29, by UTC. By default, 30 days are shown."),
    ] = "",
    last: Annotated[str, typer.Option("--to", metavar="DAY", help="By default, today.")] = "",
    by_game: Annotated[bool, typer.Option("--by-game", help="A line for each game on each day.")] = False,
    csv: Csv = None,
    as_json: Json = False,
) -> None:
    """Show each day's players, matches, stakes, rake, the house's result, coins issued, and what pools hold."""
    from tapete.v1.figures_pb2 import DayFigures, GameFigures

    found = await client.figures.of_days(first, last)
    if found.catching_up:
        warn("Earlier play is still being counted, so these totals are not yet whole.")
    _give(
        found.games if by_game else found.days,
        (GameFigures if by_game else DayFigures).DESCRIPTOR,
        csv,
        as_json,
    )


@as_operator
async def winners(
    client: "Client",
    period: Annotated[
        str, typer.Argument(help="A day, or a month such as 2026-12. By default, this month.")
    ] = "",
    game: Annotated[str, typer.Option(callback=game_typed, help="Only in this game.")] = "",
    most: Annotated[int, typer.Option(min=1, max=200, help="How many to list.")] = 50,
    csv: Csv = None,
    as_json: Json = False,
) -> None:
    """List who has won most at tables."""
    from tapete.v1.figures_pb2 import Winner

    _give(await client.figures.winners(period, game, most), Winner.DESCRIPTOR, csv, as_json)


def _give(rows: "Sequence[Any]", kind: "Descriptor", csv: Path | None, as_json: bool) -> None:
    """With a column for each field."""
    from tapete_audit.report.csv_report import write_sheet

    names = [field.name for field in kind.fields]

    def cells(row: object) -> list[Any]:
        return [getattr(row, name) for name in names]

    if csv:
        check_is_new(csv)
        write_sheet(csv, names, map(cells, rows))
        say(f"Wrote {csv}.")
    else:
        print_listing(rows, as_json, [name.replace("_", " ").capitalize() for name in names], cells)


@as_operator
async def pairs(
    client: "Client",
    player: Annotated[str, typer.Option(help="Every pair that this player is in, however coins flow.")] = "",
    most: Most = 50,
    as_json: Json = False,
) -> None:
    """List pairs who keep sitting together while coins flow one way, most coins first."""
    await check_players(client, player)
    fields = (
        "giver_id",
        "giver_name",
        "taker_id",
        "taker_name",
        "matches",
        "private_matches",
        "given",
        "given_back",
    )
    print_listing(
        await first_of(client.figures.pairs(player), most),
        as_json,
        ["Giver", "Name", "Taker", "Name", "Matches", "Private", "Given", "Given back"],
        lambda each: [getattr(each, field) for field in fields],
    )


@as_operator
async def pair(client: "Client", giver: str, taker: str, most: Most = 50, as_json: Json = False) -> None:
    """List the matches in which two players both sat, with the coins that went from the first to the second."""
    await check_players(client, giver, taker)
    print_listing(
        await first_of(client.figures.pair_matches(giver, taker), most),
        as_json,
        ["Table", "Game", "Ended", "Kind", "Given"],
        lambda each: (
            each.match.table_id,
            each.match.game,
            moment(each.match.ended_ms),
            "private" if each.match.private else "public",
            each.given,
        ),
    )
