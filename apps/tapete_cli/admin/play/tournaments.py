"""`tapete admin tournament`: holding tournaments, once or on a schedule."""

from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.formatting import document, word
from tapete_cli.admin.operator_command import Why, as_operator
from tapete_cli.admin.play.tournament_terms import percentage, time_option, with_terms
from tapete_cli.admin.times import duration
from tapete_cli.options import game_typed
from tapete_commands.output import Failure, Json, print_json, print_table, say
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from tapete.v1.tournaments_pb2 import Tournament, TournamentTerms
    from tapete_client import Client

Id = Annotated[str, typer.Argument(metavar="ID")]
NewId = Annotated[str, typer.Argument(metavar="ID", help="Your id for it: up to 32 letters, digits, - or _.")]

app = typer.Typer(help="Hold tournaments, once or on a schedule.", no_args_is_help=True)


@app.command()
@as_operator
@with_terms
async def create(
    client: "Client", tournament: NewId, terms: "TournamentTerms", why: Why, as_json: Json = False
) -> None:
    """Open a tournament for entries.

    For example: create cup knockout brisca --in 10m --entry 100 --prizes 50,30,20 --why "Friday's cup"
    """
    made = await client.tournaments.create(tournament, terms, why)
    if as_json:
        print_json(document(made))
    else:
        _describe(made)


@app.command()
@as_operator
async def cancel(client: "Client", tournament: Id, why: Why) -> None:
    """Call off a tournament that is not over, and refund every entry."""
    cancelled = await client.tournaments.cancel(tournament, why)
    refunds = f" Entries refunded: {cancelled.entrants:,}." if cancelled.terms.entry else ""
    say(f"Tournament {tournament} is called off.{refunds}")


@app.command("list")
@as_operator
async def list_tournaments(
    client: "Client",
    game: Annotated[str, typer.Option(callback=game_typed, help="Only those of this game.")] = "",
    over: Annotated[bool, typer.Option("--over", help="Those that are over, latest first.")] = False,
    most: Annotated[int, typer.Option(min=1, help="How many to show.")] = 200,
    as_json: Json = False,
) -> None:
    """List the tournaments that are open or running, soonest first."""
    found = []
    async for each in client.tournaments.all(game, over=over):
        found.append(each)
        if len(found) == most:
            break
    if as_json:
        print_json(list(map(document, found)))
        return
    print_table(
        ["Id", "Kind", "Game", "State", "Start", "Entrants", "Entry", "Prizes"],
        [
            (t.id, *_what(t.terms), _state(t), _start(t.terms), t.entrants, t.terms.entry, t.prize_coins)
            for t in found
        ],
    )


@app.command()
@as_operator
async def show(client: "Client", tournament: Id, as_json: Json = False) -> None:
    """Show a tournament's terms and standings, and the matches of its bracket that are called or in play."""
    from tapete.v1.tournaments_pb2 import BRACKET_STATE_CALLED, BRACKET_STATE_PLAYING

    view = await client.tournaments.get(tournament)
    standings = await client.tournaments.standings(tournament)
    bracket = await client.tournaments.bracket(tournament)
    if as_json:
        lists = {"standings": list(map(document, standings)), "bracket": list(map(document, bracket))}
        print_json({"tournament": document(view.tournament), **lists})
        return
    _describe(view.tournament)
    if standings:
        say()
        points = "Points" if view.tournament.terms.seconds else "Round"
        print_table(
            ["Rank", "Players", "Names", points, "Played", "Prize", ""],
            [
                (
                    each.rank or "",
                    " & ".join(each.player_ids),
                    " & ".join(filter(None, map(view.display_names.get, each.player_ids))),
                    each.points,
                    each.played,
                    each.prize or "",
                    "out" if each.out else "",
                )
                for each in standings
            ],
        )
    for match in bracket:
        where = f"Round {match.round}, match {match.index + 1}"
        if match.state == BRACKET_STATE_CALLED:
            say(f"{where} waits for its players until {moment(match.until_ms)}.")
        elif match.state == BRACKET_STATE_PLAYING:
            say(f"{where} is in play at table {match.table_id}.")


@app.command()
@as_operator
@with_terms
async def schedule(
    client: "Client",
    schedule: NewId,
    terms: "TournamentTerms",
    why: Why,
    every: Annotated[int | None, time_option(help="From one start to the next.")] = None,
    as_json: Json = False,
) -> None:
    """Hold a tournament again and again, as ID-1, ID-2 and so on. Each opens as the last begins.

    For example: schedule nightly arena domino --at 20:00 --lasts 1h --every 1d --why "Evening play"
    """
    if bool(every) != bool(terms.starts_ms):
        raise Failure("Give --every and a first start. For knockouts that start when full, give neither.", 2)
    made = await client.tournaments.schedule(schedule, terms, why, every_seconds=every or 0)
    if as_json:
        print_json(document(made))
        return
    when = f"every {duration(every)}" if every else "whenever the last is full"
    say(f"Schedule {made.id} holds a tournament {when}.")
    _describe((await client.tournaments.get(made.latest_tournament_id)).tournament)


@app.command()
@as_operator
async def schedules(client: "Client", as_json: Json = False) -> None:
    """List the schedules that have not been stopped."""
    found = await client.tournaments.schedules()
    if as_json:
        print_json(list(map(document, found)))
        return
    print_table(
        ["Id", "Kind", "Game", "First start", "Every", "Entry", "Added", "Latest"],
        [
            (
                each.id,
                *_what(each.terms),
                _start(each.terms),
                duration(each.every_seconds),
                each.terms.entry,
                each.terms.added,
                each.latest_tournament_id,
            )
            for each in found
        ],
    )


@app.command()
@as_operator
async def stop_schedule(client: "Client", schedule: Id, why: Why) -> None:
    """Open no more of a schedule's tournaments."""
    await client.tournaments.stop_schedule(schedule, why)
    say(f"Schedule {schedule} is stopped. The tournaments that it has opened go on, unless you cancel them.")


def _describe(tournament: "Tournament") -> None:
    terms = tournament.terms
    kind, game = _what(terms)
    tables = "in pairs" if tournament.in_pairs else f"at tables of {terms.seats}"
    reason = f" ({tournament.called_off_reason})" if tournament.called_off_reason else ""
    say(f"{tournament.id}: {terms.name}, {kind} of {game} {tables}. It is {_state(tournament)}{reason}.")
    lasts = f", for {duration(terms.seconds)}" if terms.seconds else ""
    say(f"Start: {_start(terms)}{lasts}. A call lasts {duration(terms.call_seconds)}.")
    guests = " No guests." if terms.linked_only else ""
    say(
        f"Entrants: {tournament.entrants:,}, of {terms.fewest_entrants:,} to {terms.most_entrants:,}.{guests}"
    )
    say(f"Entry: {terms.entry:,}. Rake: {percentage(terms.rake)}. Added by the house: {terms.added:,}.")
    say(f"Prizes: {', '.join(map(percentage, terms.prizes))} of {tournament.prize_coins:,} coins.")
    if terms.options:
        say(f"Options: {', '.join(f'{name}={value}' for name, value in sorted(terms.options.items()))}.")


def _what(terms: "TournamentTerms") -> tuple[str, str]:
    from tapete.v1.tournaments_pb2 import TournamentKind

    return word(TournamentKind, terms.kind), terms.game


def _state(tournament: "Tournament") -> str:
    from tapete.v1.tournaments_pb2 import TournamentState

    return "called off" if tournament.called_off_reason else word(TournamentState, tournament.state)


def _start(terms: "TournamentTerms") -> str:
    return moment(terms.starts_ms) if terms.starts_ms else "when full"
