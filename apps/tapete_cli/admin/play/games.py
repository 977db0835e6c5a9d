"""Commands about games, their pools and their leaderboards."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.formatting import document
from tapete_cli.admin.operator_command import Why, as_operator, lobby_admin
from tapete_cli.options import GameId, coins_from
from tapete_commands.output import Failure, Json, print_json, print_table, say

if TYPE_CHECKING:
    from tapete.v1.jackpot_pb2 import Pool
    from tapete_client import Client

_MOST = 10**15


@as_operator
async def pause(client: "Client", game: GameId, why: Why) -> None:
    """Stop new matches of a game, and refund those who wait for one. Matches in play go on."""
    from tapete.v1.lobby_admin_pb2 import PauseGameRequest

    paused = await client.call(lobby_admin(client).PauseGame, PauseGameRequest(game=game, why=why))
    say(f"{game} is paused. Tickets refunded: {paused.cancelled_tickets}.")


@as_operator
async def resume(client: "Client", game: GameId, why: Why) -> None:
    """End a game's pause."""
    from tapete.v1.lobby_admin_pb2 import ResumeGameRequest

    await client.call(lobby_admin(client).ResumeGame, ResumeGameRequest(game=game, why=why))
    say(f"{game} is no longer paused.")


@as_operator
async def pools(client: "Client", as_json: Json = False) -> None:
    """List the jackpots."""
    found = await client.pools(all_seats=True)
    if as_json:
        print_json([document(pool) for pool in found])
    else:
        _print_pools(found)


@as_operator
async def set_pool(
    client: "Client",
    game: GameId,
    stake: Annotated[int, typer.Argument(parser=coins_from(1, _MOST))],
    why: Why,
    start: Annotated[
        int | None,
        typer.Option(parser=coins_from(0, _MOST), help="Coins after each win. The house makes them up now."),
    ] = None,
    ceiling: Annotated[
        int | None, typer.Option(parser=coins_from(0, _MOST), help="Where it stops growing.")
    ] = None,
    seats: Annotated[
        int, typer.Option(min=0, max=1000, help="In a streak game, the size of table. By default, 4.")
    ] = 0,
) -> None:
    """Change the terms of one game's jackpot at one stake.

    Once the upgrade from 0.1.0 is finished, a jackpot never falls until it is won.
    """
    from tapete.v1.jackpot_pb2 import SetPoolRequest

    if start is None and ceiling is None:
        raise Failure("Give --start, --ceiling or both.", 2)
    request = SetPoolRequest(game=game, stake=stake, start=start, ceiling=ceiling, why=why, seats=seats)
    _print_pools([(await client.call(client.jackpot.SetPool, request)).pool])


def _print_pools(found: "Iterable[Pool]") -> None:
    print_table(
        ["Game", "Stake", "Seats", "Coins", "Start", "Ceiling", "Reserve"],
        [
            (pool.game, pool.stake, pool.seats or "any", pool.amount, pool.start, pool.ceiling, pool.reserve)
            for pool in found
        ],
    )


@as_operator
async def rebuild_leaderboards(client: "Client", why: Why) -> None:
    """Make every leaderboard again from the stored results."""
    from tapete.v1.lobby_admin_pb2 import RebuildLeaderboardsRequest

    await client.call(lobby_admin(client).RebuildLeaderboards, RebuildLeaderboardsRequest(why=why))
    say("The rebuild has begun. Leaderboards say `rebuilding` until it is done.")
