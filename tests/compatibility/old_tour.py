"""A script for release 0.1.0's Python: a guest plays each of its games to the end among house bots, and verifies it.

Its one argument is the server's address. It prints, as JSON, whether each game's match verified in full.
"""

import asyncio
import json
import sys

from tapete_bots import new_bot
from tapete_client import Client, verify
from tapete_rules import GAMES


async def play(address, game):
    async with Client(address) as client:
        await client.sign_in_guest()
        table = await client.join(game, bots=True)
        bot = new_bot(game, table.seat, options=GAMES[game].from_numbers(table.info.options))
        await table.play(bot.choose, bot.see)
        verified = await verify(client, table)
        return game, bool(table.ending.scores) and verified.used_own_seed and not verified.unconfirmed


async def main(address):
    print(json.dumps(dict(await asyncio.gather(*(play(address, game) for game in GAMES)))))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
