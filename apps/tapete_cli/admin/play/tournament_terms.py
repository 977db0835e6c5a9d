"""A tournament's terms as an operator types them."""

import re
from collections.abc import Awaitable, Callable
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tapete_cli.admin.operator_command import parameters_of, with_parameters
from tapete_cli.admin.times import seconds_in, time_in
from tapete_cli.options import GameId, coins_from
from tapete_commands.output import Failure
from tapete_log.accounts import MOST_COINS
from tapete_runtime.clock import now_ms

if TYPE_CHECKING:
    from tapete.v1.tournaments_pb2 import TournamentTerms
    from tapete_client import Client

_FLAGS = {"true": "1", "false": "0"}


class Kind(StrEnum):
    knockout = "knockout"
    arena = "arena"


def basis_points_in(typed: str) -> int:
    """250 for `2.5` or `2.5%`."""
    found = re.fullmatch(r"([0-9]{1,3}(\.[0-9]{1,2})?)%?", typed.strip())
    if not found or (points := int(Decimal(found[1]) * 100)) > 10_000:
        raise typer.BadParameter(f"{typed!r} is not a percentage, such as 5 or 12.5.")
    return points


def percentage(basis_points: int) -> str:
    return f"{basis_points / 100:g}%"


def _prizes_in(typed: str) -> list[int]:
    shares = [basis_points_in(share) for share in typed.split(",")]
    if sum(shares) != 10_000:
        raise typer.BadParameter(f"they add up to {percentage(sum(shares))}, and must add up to 100%.")
    return shares


def _rake_in(typed: str) -> int:
    if (rake := basis_points_in(typed)) > 5000:
        raise typer.BadParameter("the rake can be 50% at most.")
    return rake


def _option_in(typed: str) -> tuple[str, int]:
    name, _, value = typed.partition("=")
    if not (name and re.fullmatch(r"-?[0-9]{1,18}", number := _FLAGS.get(value.lower(), value))):
        raise typer.BadParameter("give NAME=VALUE, where the value is a whole number, true or false.")
    return name, int(number)


def time_option(*names: str, help: str) -> Any:
    """An option that takes a length of time, and gives seconds."""
    return typer.Option(*names, parser=seconds_in, metavar="30m", help=help)


def _coins(help: str) -> Any:
    return typer.Option(parser=coins_from(0, MOST_COINS), metavar="COINS", help=help)


def _count(help: str) -> Any:
    return typer.Option(min=1, max=1_000_000, metavar="N", help=help)


def _terms(
    kind: Annotated[Kind, typer.Argument(metavar="KIND", help="`knockout` or `arena`.")],
    game: GameId,
    name: Annotated[str | None, typer.Option(help="What players see. By default, the game's name.")] = None,
    at: Annotated[
        int | None,
        typer.Option(
            parser=time_in,
            metavar="TIME",
            help="The start: 20:00 or 2031-06-15T20:00, in UTC or with +01:00.",
        ),
    ] = None,
    after: Annotated[int | None, time_option("--in", help="The start, from now.")] = None,
    lasts: Annotated[int | None, time_option(help="How long an arena runs.")] = None,
    entry: Annotated[int | None, _coins("What each player pays. By default, nothing.")] = None,
    added: Annotated[int | None, _coins("What the house adds to the prizes.")] = None,
    rake: Annotated[
        int | None,
        typer.Option(parser=_rake_in, metavar="PERCENT", help="Of the entries. By default, the game's."),
    ] = None,
    prizes: Annotated[
        Any,
        typer.Option(
            parser=_prizes_in, metavar="50,30,20", help="Percentages, from first place down. By default, 100."
        ),
    ] = None,
    seats: Annotated[int | None, _count("The size of a full table. By default, the smallest.")] = None,
    fewest: Annotated[int | None, _count("With fewer players at the start, it is called off.")] = None,
    most: Annotated[int | None, _count("Room for players. A knockout starts as soon as it is full.")] = None,
    call: Annotated[
        int | None, time_option(help="How long a player has to come to a table. By default, 1m.")
    ] = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="One of the game's options. Repeat it.")
    ] = None,
    linked_only: Annotated[bool, typer.Option("--linked-only", help="Keep guests out.")] = False,
) -> "TournamentTerms":
    from tapete_client import tournament_terms

    if at and after:
        raise Failure("Give --at or --in, but not both.", 2)
    start = now_ms() // 1000 * 1000 + after * 1000 if after else at
    if kind is Kind.arena and not (start and lasts):
        raise Failure("An arena needs --lasts, and a start: --at or --in.", 2)
    if not (start or most):
        raise Failure("A knockout needs a start, by --at or --in, or the number that fills it, by --most.", 2)
    return tournament_terms(
        "arena" if kind is Kind.arena else "knockout",
        game,
        name=name,
        starts_ms=start,
        seconds=lasts,
        entry=entry,
        added=added,
        rake=rake,
        prizes=prizes,
        seats=seats,
        fewest_entrants=fewest,
        most_entrants=most,
        call_seconds=call,
        options=dict(map(_option_in, option or ())),
        linked_only=linked_only,
    )


def with_terms(work: Callable[..., Awaitable[None]]) -> Callable[..., Awaitable[None]]:
    """The command has the arguments and options of the terms in place of the function's parameter `terms`."""
    typed, own = parameters_of(_terms), parameters_of(work)

    async def command(client: "Client", **arguments: Any) -> None:
        terms = _terms(**{each.name: arguments.pop(each.name) for each in typed})
        await work(client, terms=terms, **arguments)

    place = [each.name for each in own].index("terms")
    return with_parameters(command, like=work, parameters=[*own[:place], *typed, *own[place + 1 :]])
