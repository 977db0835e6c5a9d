"""Commands about tables."""

from typing import TYPE_CHECKING, Annotated

import typer

from tapete_cli.admin.formatting import Most, document, first_of, print_listing, word
from tapete_cli.admin.operator_command import Why, as_operator, check_players
from tapete_commands.output import Json, print_json, print_table, say
from tapete_runtime.clock import moment

if TYPE_CHECKING:
    from tapete.v1.events_pb2 import MatchEnded
    from tapete.v1.records_pb2 import PlayedMatch
    from tapete.v1.table_pb2 import LiveTable, Update
    from tapete_client import Client


async def live_tables(client: "Client") -> "list[LiveTable]":
    from tapete.v1.table_pb2 import ListLiveTablesRequest

    pages = client.pages(client.table.ListLiveTables, ListLiveTablesRequest(page_size=200))
    return sorted([each async for page in pages for each in page.tables], key=lambda each: each.opened_ms)


@as_operator
async def tables(client: "Client", as_json: Json = False) -> None:
    """List the matches in play, oldest first."""
    live = await live_tables(client)
    if as_json:
        print_json([document(each) for each in live])
    else:
        print_table(["Table", "Game", "Opened"], [(t.table_id, t.game, moment(t.opened_ms)) for t in live])


@as_operator
async def table(client: "Client", table: str, as_json: Json = False) -> None:
    """Show a table's terms and seats, and whom it waits for. Hidden cards stay hidden."""
    from tapete.v1.events_pb2 import EndKind
    from tapete.v1.table_pb2 import InspectTableRequest, Phase

    found = await client.call(client.table.InspectTable, InspectTableRequest(table_id=table))
    if as_json:
        print_json(document(found, found.update.table.descriptors))
        return
    update, info, is_over = found.update, found.update.table, found.update.HasField("ending")
    state = word(EndKind, update.ending.kind) if is_over else word(Phase, update.phase)
    say(f"{info.game}, {'private' if info.private else 'public'}, for a stake of {info.stake:,}: {state}.")
    say(f"Its last entry is number {update.seq}, of {moment(update.time_ms)}.")
    if update.ending.void_reason:
        say(f"Why: {update.ending.void_reason}")
    if found.fault and not is_over:
        say(f"It is set aside, and can only be voided. {found.fault}")
    print_table(["Seat", "Player", "State", "Paid"], [_seat(update, seat) for seat in range(len(info.seats))])


def _seat(update: "Update", seat: int) -> tuple[object, ...]:
    info, ending = update.table.seats[seat], update.ending
    states = {
        "waited for": seat in update.waiting_for,
        "away": info.away,
        "left": info.left,
        "won": seat in ending.winners,
    }
    state = ", ".join(name for name, holds in states.items() if holds)
    forfeit = ending.forfeits[seat] if ending.forfeits else 0
    return seat, info.player_id or "a house bot", state, ending.paid[seat] + forfeit if ending.paid else ""


@as_operator
async def void(
    client: "Client",
    table: str,
    why: Annotated[str, typer.Option(help="Recorded with your name, and shown to the players.")],
) -> None:
    """Call a match off, and refund its stakes."""
    from tapete.v1.table_pb2 import VoidRequest

    voided = await client.call(client.table.Void, VoidRequest(table_id=table, why=why))
    say(f"The match is void, and {sum(voided.ending.paid):,} coins go back to its players.")


@as_operator
async def matches(
    client: "Client",
    player: Annotated[str, typer.Option(help="Only this player's, with how each went for them.")] = "",
    most: Most = 50,
    as_json: Json = False,
) -> None:
    """List the matches that have ended, latest first."""
    from tapete.v1.events_pb2 import EndKind

    def start(match: "MatchEnded | PlayedMatch") -> tuple[object, ...]:
        return match.table_id, match.game, moment(match.ended_ms), word(EndKind, match.kind), match.stake

    await check_players(client, player)
    headings = ["Table", "Game", "Ended", "How", "Stake"]
    if player:
        own = await first_of(client.matches(player), most)
        print_listing(
            own, as_json, [*headings, "Net"], lambda m: (*start(m), m.paid + m.forfeit + m.jackpot - m.staked)
        )
    else:
        print_listing(await first_of(client.ended_matches(), most), as_json, headings, start)


@as_operator
async def moves(client: "Client", table: str, as_json: Json = False) -> None:
    """List a finished match's moves. With --json, each step has every seat's view, hands and all."""
    steps = [step async for step in client.replay(table, open_hands=True)]
    if as_json:
        print_json([document(step, steps[0].update.table.descriptors) for step in steps])
        return
    print_table(
        ["Entry", "Time", "Seat", "Move", "By"],
        [
            (
                step.update.seq,
                moment(step.update.time_ms),
                seat,
                step.move.move,
                "the house" * step.move.by_house,
            )
            for step in steps
            if step.HasField("move")
            for seat in [step.move.seat if step.move.HasField("seat") else ""]
        ],
    )


@as_operator
async def losses(client: "Client", table: str, as_json: Json = False) -> None:
    """List what each player lost in a match, and whether it has been refunded."""
    if not (found := (await client.losses(table)).losses):
        await client.ended_match(table)  # or a mistyped id would look like a match that nobody lost
    print_listing(
        found,
        as_json,
        ["Player", "Lost", "Refunded", "Who", "Why"],
        lambda loss: (
            loss.player_id,
            loss.amount,
            moment(loss.refunded_ms) if loss.refunded_ms else "",
            loss.who,
            loss.why,
        ),
    )


@as_operator
async def refund(client: "Client", table: str, player: str, why: Why) -> None:
    """Give a player back what they lost in a match. The house pays, and only once."""
    done = await client.refund(table, player, why)
    say(f"A refund of {done.amount:,} coins left {player} with {done.balance:,} available.")
