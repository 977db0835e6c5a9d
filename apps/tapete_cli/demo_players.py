"""The demo's players: bots that use the SDK and nothing else."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from typing import Any, NamedTuple

from tapete_bots import new_bot
from tapete_client import Addresses, Client, Table, tournament_terms
from tapete_rules import GAMES, Game, JackpotKind
from tapete_rules.catalogue import BUILT_IN
from tapete_rules.core.options import Number

_PAYMENT_SECONDS = 60
KNOCKOUT, ENTRANTS = "demo", 16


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


class Placed(NamedTuple):
    rank: int
    player: str
    played: int
    entry: int
    prize: int
    balance: int


async def play_knockout(operator: Client, address: str | Addresses, game: str) -> list[Placed]:
    """Best first. Returns when every prize has arrived."""
    terms = tournament_terms(
        "knockout", game, entry=100, prizes=[5000, 3000, 1000, 1000], most_entrants=ENTRANTS
    )
    await operator.tournaments.create(KNOCKOUT, terms, "The demo")
    async with AsyncExitStack() as stack:
        clients = await _guests(stack, address, ENTRANTS)
        await asyncio.gather(*(client.tournaments.enter(KNOCKOUT) for client in clients))
        await asyncio.gather(*(play_tournament(client, KNOCKOUT) for client in clients))
        view, by_id = await operator.tournaments.result(KNOCKOUT), {each.player_id: each for each in clients}
        async with asyncio.timeout(_PAYMENT_SECONDS):
            return [
                Placed(standing.rank, player, standing.played, *await _won(by_id[player]))
                for standing in view.standings
                for player in standing.player_ids
            ]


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


async def _guests(stack: AsyncExitStack, address: str | Addresses, count: int) -> list[Client]:
    clients = [await stack.enter_async_context(Client(address)) for _ in range(count)]
    await asyncio.gather(*(client.sign_in_guest() for client in clients))
    return clients


async def _won(client: Client) -> tuple[int, int, int]:
    """An entrant's entry, prize and balance, as the wallet has them once the tournament is paid."""
    while True:
        if not ((balance := await client.balance()).held or balance.entered):
            coins = {line.kind: line.amount async for line in client.statement()}
            return -coins["hold"], coins.get("tournament_prize", 0), balance.available
        await asyncio.sleep(0.05)


async def _play(address: str | Addresses, game: Game) -> Played:
    async with AsyncExitStack() as stack:
        clients = await _guests(stack, address, game.usual_seats)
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
