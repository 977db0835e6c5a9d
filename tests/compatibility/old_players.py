"""A script for release 0.1.0's Python: guests sign in, stake, play one match as bots, and verify it.

Its one argument is JSON: `address`, `game`, `stake`, `players` (how many it plays) and `seats` (the table's size;
if that is more than `players`, it waits for others to join). It prints a JSON list of its players, in seat order.
"""

import asyncio
import json
import sys

from google.protobuf.json_format import MessageToDict

from tapete_bots import new_bot
from tapete_client import Client, verify
from tapete_rules import GAMES


async def play(client, game, stake, seats):
    table = await client.join(game, stake, seats=seats)
    bot = new_bot(game, table.seat, options=GAMES[game].from_numbers(table.info.options))
    await table.play(bot.choose, bot.see)
    ending = await ending_of(client, table)
    verified = await verify(client, table)
    balance, statement = await paid(client, table.seat in ending.jackpot_seats)
    return {
        "player": client.player_id,
        "table": table.id,
        "seat": table.seat,
        "won": table.seat in ending.winners,
        "score": ending.scores[table.seat],
        "paid": ending.paid[table.seat],
        "view": MessageToDict(
            table.view, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        ),
        "used_own_seed": verified.used_own_seed,
        "unconfirmed": verified.unconfirmed,
        "balance": balance,
        "statement": statement,
    }


async def ending_of(client, table):
    """A seat that runs out of chips leaves before the end, and has to come back for it."""
    while not table.ending:
        await asyncio.sleep(0.05)
        table = await client.resume(table.id)
    return table.ending


async def paid(client, won_jackpot):
    """The available coins, and the statement's amounts by kind, once every prize has arrived."""
    while True:
        held = (await client.balance()).held
        statement = {line.kind: line.amount async for line in client.statement()}
        if not held and (not won_jackpot or "jackpot" in statement):
            return (await client.balance()).available, statement
        await asyncio.sleep(0.05)


async def guest(address, game, stake, seats):
    async with Client(address) as client:
        await client.sign_in_guest()
        return await play(client, game, stake, seats)


async def main(address, game, stake, players, seats):
    results = await asyncio.gather(*(guest(address, game, stake, seats) for _ in range(players)))
    print(json.dumps(sorted(results, key=lambda result: result["seat"])))


if __name__ == "__main__":
    asyncio.run(main(**json.loads(sys.argv[1])))
