"""A script for an environment that has only `tapete-sdk`: four bots play Brisca for coins, and verify the match.

Its argument is the server's address. It prints what each seat was paid, as JSON.
"""

import asyncio
import json
import sys

from tapete_bots import new_bot
from tapete_client import Client, verify


async def play(address):
    async with Client(address) as client:
        await client.sign_in_guest()
        table = await client.join("brisca", 100)
        bot = new_bot("brisca", table.seat)
        await table.play(bot.choose, bot.see)
        assert (await verify(client, table)).used_own_seed
        while (await client.balance()).held:  # noqa: ASYNC110 (the wallet pays in another process)
            await asyncio.sleep(0.05)
        return table.ending.paid[table.seat]


async def main(address):
    print(json.dumps(await asyncio.gather(*(play(address) for _ in range(4)))))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
