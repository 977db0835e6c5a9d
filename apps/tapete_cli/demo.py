"""`tapete demo`."""

import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.options import game_typed, run
from tapete_commands.output import Failure, Json, print_json, print_table, progress, say

if TYPE_CHECKING:
    from tapete_audit import Report
    from tapete_cli.demo_players import Placed, Played

_USUAL_GAMES = "brisca,bingo90,blackjack"


def demo(
    games: Annotated[str, typer.Option(help="Ids with commas between, or `all`.")] = _USUAL_GAMES,
    tournament: Annotated[
        bool, typer.Option("--tournament", help="Play a knockout of 16 instead, at Brisca or one other game.")
    ] = False,
    export: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the export here.")] = None,
    as_json: Json = False,
) -> None:
    """Start the services, have bots play for coins over gRPC, and audit the payouts.

    It runs in a temporary folder, whatever the settings say. Bingo's jackpot call is raised to the last ball, an
    option that the log records, so that a jackpot is paid.
    """
    from tapete_client.exporting import check_free

    chosen, began = _chosen("brisca" if tournament and games == _USUAL_GAMES else games), time.monotonic()
    if tournament:
        _check_for_tournament(chosen)
    if export:
        check_free(export)
    with tempfile.TemporaryDirectory(prefix="tapete-demo-") as scratch:
        folder = export or Path(scratch, "export")
        played, placed, report = run(_demo(chosen, Path(scratch), folder, tournament=tournament))
    if as_json:
        totals = {"matches": report.matches, "moves": report.moves, "jackpots_paid": report.jackpots_paid}
        if tournament:
            totals["tournaments"] = len(report.tournaments)
            totals["tournament_prizes"] = sum(each.prizes for each in report.tournaments)
        print_json({"games": chosen, **totals, "findings": report.document()["findings"]})
    else:
        if tournament:
            _show_standings(placed)
        else:
            _show_matches(played)
        _show_audit(report, time.monotonic() - began, export)
    if report.findings:
        raise typer.Exit(1)


def _chosen(games: str) -> list[str]:
    from tapete_rules.catalogue import GAMES, find_game

    if games.strip().lower() == "all":
        return list(GAMES)
    try:
        return list(dict.fromkeys(find_game(game_typed(game)).id for game in games.strip(", ").split(",")))
    except ValueError as error:
        raise Failure(str(error), 2) from None


def _check_for_tournament(games: list[str]) -> None:
    from tapete_log.tournaments.terms import has_tournaments
    from tapete_rules.catalogue import GAMES

    if len(games) > 1 or not has_tournaments(GAMES[games[0]]):
        possible = ", ".join(game.id for game in GAMES.values() if has_tournaments(game))
        raise Failure(f"With --tournament, give one of these games: {possible}.", 2)


async def _demo(
    games: list[str], scratch: Path, folder: Path, *, tournament: bool
) -> "tuple[list[Played], list[Placed], Report]":
    from tapete_audit import audit
    from tapete_cli.demo_players import DEMO_SETTINGS, play_all, play_knockout
    from tapete_cli.wiring import embedded
    from tapete_client import Client
    from tapete_runtime.auth.tokens import Role
    from tapete_runtime.config.log_output import configure_logs
    from tapete_runtime.config.settings import Settings

    settings = Settings.model_validate({**DEMO_SETTINGS, "data": scratch, "port": 0, "log_level": "warning"})
    configure_logs(settings)
    with progress("Starting the services") as show:
        async with embedded(settings) as server:
            played, placed = [], []
            if tournament:
                show("Playing the knockout")
                token = server.tokens.issue(Role.OPERATOR, "demo", 3600)
                async with Client(server.address, token=token) as operator:
                    placed = await play_knockout(operator, server.address, games[0])
            else:
                played = await play_all(
                    server.address, games, lambda done: show(f"Playing: {done} of {len(games)} over")
                )
            show("Exporting")
            async with Client(
                server.address, token=server.tokens.issue(Role.AUDITOR, "demo", 3600)
            ) as auditor:
                await auditor.export(folder)
        show("Auditing")
        return played, placed, audit([folder], keys=server.tokens.keys.public)


def _show_standings(placed: "list[Placed]") -> None:
    print_table(
        ("Rank", "Player", "Matches", "Entry", "Prize", "Balance"),
        ((p.rank, p.player[:8], p.played, p.entry, p.prize or "", p.balance) for p in placed),
    )


def _show_matches(played: "list[Played]") -> None:
    print_table(
        ("Game", "Seat", "Player", "Score", "", "Staked", "Paid", "Jackpot", "Balance"),
        (
            (
                match.game if number == 0 else "",
                number,
                seat.player[:8],
                seat.score,
                "won" if seat.won else "",
                seat.staked,
                seat.paid,
                seat.jackpot or "",
                seat.balance,
            )
            for match in played
            for number, seat in enumerate(match.seats)
        ),
    )


def _show_audit(report: "Report", seconds: float, export: Path | None) -> None:
    paid = f"Jackpots paid: {report.jackpots_paid}."
    for each in report.tournaments:
        paid = f"Prizes: {each.prizes:,}. Rake: {each.rake:,}."
    say()
    say(f"Matches: {report.matches:,}. Moves: {report.moves:,}. {paid} Time: {seconds:.1f} s.")
    for finding in report.findings:
        say(str(finding))
    say(
        "The audit has findings."
        if report.findings
        else "The audit is clean: every shuffle, move and coin checks out."
    )
    if export:
        say(f"The export is in {export}. Check it again with `tapete audit {export}`.")
