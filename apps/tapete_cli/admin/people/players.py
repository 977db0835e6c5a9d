"""Commands about players and their coins."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.formatting import Most, check_is_new, document, first_of, print_listing, word
from tapete_cli.admin.operator_command import Why, as_operator
from tapete_cli.admin.times import seconds_in
from tapete_cli.options import coins_from
from tapete_commands.output import Failure, Json, print_json, print_table, say
from tapete_runtime.clock import moment, now_ms

if TYPE_CHECKING:
    from tapete.v1.lobby_admin_pb2 import FoundPlayer, InspectPlayerResponse
    from tapete.v1.play_limits_pb2 import PlayLimits
    from tapete_client import Client

Coins = Annotated[int, typer.Argument(parser=coins_from(1, 10**12))]
Key = Annotated[str | None, typer.Option(help="Your id for it. A repeat under the same key moves nothing.")]


@as_operator
async def find(
    client: "Client",
    text: Annotated[str, typer.Argument(help="Without it, the newest players are listed.")] = "",
    most: Most = 50,
    as_json: Json = False,
) -> None:
    """Find players by a part of their name, the start of their id, or the `sub` of their outside account."""
    print_listing(
        await first_of(client.find_players(text), most),
        as_json,
        ["Player", "Name", "Made", "Standing", "Last match"],
        lambda each: (
            each.account.player_id,
            each.account.display_name,
            moment(each.account.created_ms),
            _standing(each),
            f"{each.last_game}, {moment(each.last_match_ms)}" if each.last_game else "",
        ),
    )


def _standing(found: "FoundPlayer | InspectPlayerResponse") -> str:
    return "deleted" if found.deleted else "suspended" if found.account.suspended else "in good standing"


@as_operator
async def player(
    client: "Client",
    player: str,
    lines: Annotated[int, typer.Option(min=1, max=200, help="How much of the statement to show.")] = 20,
    as_json: Json = False,
) -> None:
    """Show a player's account, coins, limits, seats and latest transfers."""
    from tapete.v1.lobby_pb2 import TicketState
    from tapete.v1.wallet_pb2 import ListStatementRequest

    found = await client.inspect_player(player)
    balance, asked = await client.balance(player), ListStatementRequest(player_id=player, page_size=lines)
    statement = (await client.call(client.wallet.ListStatement, asked)).lines
    limits = await client.limits.get(player)
    if as_json:
        print_json(
            document(found)
            | {
                "balance": document(balance),
                "limits": document(limits),
                "statement": list(map(document, statement)),
            }
        )
        return
    account = found.account
    standing = _standing(found) + (f" until {moment(until)}" if (until := account.suspended_until_ms) else "")
    kind = "a linked account" if account.linked else "a guest"
    say(f"{account.display_name or 'No name'}: {kind}, made {moment(account.created_ms)}, {standing}.")
    entered = f", {balance.entered:,} entered in tournaments" if balance.entered else ""
    say(f"Coins: {balance.available:,} available, {balance.held:,} held{entered}.")
    _say_limits(limits)
    for ticket in found.tickets:
        where = f", at table {ticket.table_id}" if ticket.table_id else ""
        what = (
            f"in the tournament {ticket.tournament_id}"
            if ticket.tournament_id
            else f"for a stake of {ticket.stake:,}"
        )
        say(f"Now {word(TicketState, ticket.state)}: {ticket.game}, {what}{where}.")
    print_table(
        ["Time", "Kind", "Coins", "Balance", "Table or tournament", "Who", "Why"],
        [
            (moment(t.time_ms), t.kind, t.amount, t.balance, t.table_id or t.tournament_id, t.who, t.why)
            for t in statement
        ],
    )


def _say_limits(limits: "PlayLimits") -> None:
    if limits.excluded_until_ms:
        say(f"Has excluded themselves until {moment(limits.excluded_until_ms)}.")
    for kind in ("stake", "loss"):
        if limits.HasField(kind):
            limit = getattr(limits, kind)
            change = f"becomes {limit.next_coins:,}" if limit.HasField("next_coins") else "ends"
            waiting = f" It {change} at {moment(limit.changes_ms)}." if limit.changes_ms else ""
            say(f"Own {kind} limit: {limit.coins:,} a day, with {limit.left:,} left.{waiting}")


@as_operator
async def player_data(client: "Client", player: str, file: Path, why: Why) -> None:
    """Write all that the server keeps about a player to a new JSON file, as they could download it themselves."""
    check_is_new(file)
    await client.own_data.save(file, player, why)
    say(f"Wrote {file}.")


@as_operator
async def credit(client: "Client", player: str, coins: Coins, why: Why, key: Key = None) -> None:
    """Give a player coins."""
    await _adjust(client, player, coins, why, key)


@as_operator
async def debit(client: "Client", player: str, coins: Coins, why: Why, key: Key = None) -> None:
    """Take coins from a player. Those that are staked cannot be taken."""
    await _adjust(client, player, -coins, why, key)


async def _adjust(client: "Client", player: str, coins: int, why: str, key: str | None) -> None:
    from tapete_client import TapeteError

    key = key or secrets.token_hex(8)
    try:
        balance = await client.adjust(player, coins, why, key)
    except TapeteError as error:
        if not error.is_passing:
            raise
        raise Failure(
            f"The wallet gave no answer, so the coins may have moved. To be safe, repeat it with --key {key}."
        ) from None
    say(f"That left {player} with {balance:,} coins available.")


@as_operator
async def suspend(
    client: "Client",
    player: str,
    why: Why,
    lasting: Annotated[
        int | None,
        typer.Option(
            "--for", parser=seconds_in, metavar="TIME", help="Such as 12h or 7d. By default, for good."
        ),
    ] = None,
) -> None:
    """Stop a player from signing in, joining, being ranked and getting grants. A match in play goes on."""
    until = now_ms() + lasting * 1000 if lasting else 0
    await client.suspend_player(player, why, until_ms=until)
    say(f"{player} is suspended{f' until {moment(until)}' if until else ''}.")


@as_operator
async def reinstate(client: "Client", player: str, why: Why) -> None:
    """End a player's suspension."""
    await client.reinstate_player(player, why)
    say(f"{player} may play again.")


@as_operator
async def reset_name(client: "Client", player: str, why: Why) -> None:
    """Clear a player's name. They can choose another, but not that one again."""
    await client.profiles.reset_name(player, why)
    say(f"{player} has no name now.")


@as_operator
async def rename(client: "Client", player: str, name: str, why: Why) -> None:
    """Give a player another name. They can change it, but not back."""
    await client.profiles.rename(player, name, why)
    say(f"{player} is now called {name}.")


@as_operator
async def delete_player(client: "Client", player: str, why: Why) -> None:
    """Delete a player's account and personal data, for good. The ledger and the logs keep only their id."""
    await client.delete_account(player, why)
    say(f"The account of {player} is deleted.")
