"""The demo's players: bots that use the SDK and nothing else."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from typing import Any, NamedTuple

from tapete_bots import new_bot
from tapete_client import Addresses, Client, Table
from tapete_rules import GAMES, Game, JackpotKind
from tapete_rules.catalogue import BUILT_IN
from tapete_rules.core.options import Number

_PAYMENT_SECONDS = 60


def _quick(game: Game) -> dict[str, Any]:
    """Fast balls, a jackpot on any full card, and a short sitting."""
    highest = {option.name: option.high for option in game.options if isinstance(option, Number)}
    if game.jackpot is JackpotKind.CALL:
        return {"clock_percent": 1, "options": {"jackpot_call": highest["jackpot_call"]}}
    return {"options": {"rounds": 10}} if "rounds" in highest else {}


DEMO_SETTINGS: dict[str, Any] = {
    "clocks": {"countdown": 0.5},
    "limits": {"actions_per_second": 100_000},
    "games": {game.id: _quick(game) for game in BUILT_IN.values()},
}


class Seat(NamedTuple):
    player: str
    score: int
    won: bool
    staked: int
    paid: int
    jackpot: int
    balance: int


class Played(NamedTuple):
    game: str
    table: str
    seats: list[Seat]


async def play_tournament(client: Client, tournament: str) -> None:
    """Have a bot play each of an entrant's matches."""
    while table := await client.tournaments.next_table(tournament):
        await play_as_bot(table)


async def play_all(
    address: str | Addresses, games: Sequence[str], on_done: Callable[[int], object]
) -> list[Played]:
    """One match of each game, all at once. Returns when every prize has arrived."""
    async with asyncio.TaskGroup() as group:
        matches = [group.create_task(_play(address, GAMES[game])) for game in games]
        for match in matches:
            match.add_done_callback(lambda _: on_done(sum(each.done() for each in matches)))
    return [match.result() for match in matches]


async def play_as_bot(table: Table) -> None:
    assert table.seat is not None
    options = GAMES[table.info.game].from_numbers(table.info.options)
    bot = new_bot(table.info.game, table.seat, options=options)
    await table.play(bot.choose, bot.see if bot.remembers else None)


async def _play(address: str | Addresses, game: Game) -> Played:
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(address)) for _ in range(game.usual_seats)]
        await asyncio.gather(*(client.sign_in_guest() for client in clients))
        (offer,) = (offer for offer in await clients[0].games() if offer.id == game.id)
        stake = min(filter(None, offer.stakes), default=0)
        tables = await asyncio.gather(
            *(client.join(game.id, stake, seats=len(clients)) for client in clients)
        )
        await asyncio.gather(*map(play_as_bot, tables))
        async with asyncio.timeout(_PAYMENT_SECONDS):
            seats = {
                table.seat: await _paid(client, table) for client, table in zip(clients, tables, strict=True)
            }
        return Played(game.id, tables[0].id, [seats[seat] for seat in range(len(seats))])


async def _paid(client: Client, table: Table) -> Seat:
    """What the wallet says that the match came to."""
    ending = table.ending or (await client.resume(table.id)).ending  # a seat that ran out of chips left early
    assert ending is not None
    assert table.seat is not None
    while True:
        balance, coins = await client.balance(), {line.kind: line.amount async for line in client.statement()}
        if not balance.held and (table.seat not in ending.jackpot_seats or "jackpot" in coins):
            break
        await asyncio.sleep(0.05)
    return Seat(
        player=client.player_id,
        score=ending.scores[table.seat],
        won=table.seat in ending.winners,
        staked=-coins.get("hold", 0),
        paid=sum(coins.get(kind, 0) for kind in ("settlement", "cashout", "forfeit")),
        jackpot=coins.get("jackpot", 0),
        balance=(await client.balance()).available,
    )
