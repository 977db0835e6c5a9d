"""A script for release 0.1.0's Python: a guest with three streams plays on once its token has been replaced."""

import asyncio
import sys

from tapete_client import Client


async def main(address):
    async with Client(address) as client:
        await client.sign_in_guest()
        table, first_token = await client.join("brisca", 0, bots=True), client.token

        async def follow_pools():
            async for _ in client.watch_pools():
                pass

        async def granted():
            async for balance in client.balances():
                if balance.available > 10_000:
                    return balance.available
            return None

        pools, balance = asyncio.create_task(follow_pools()), asyncio.create_task(granted())
        while client.token == first_token:  # noqa: ASYNC110 (the SDK has no event for it)
            await asyncio.sleep(0.05)
        await table.play(lambda view, moves: moves[0])
        await asyncio.sleep(2.5)  # for the other two streams to be ended in their turn
        await client.claim_daily_grant()
        print("finished" if table.ending and not pools.done() else "broken", await balance)


asyncio.run(main(sys.argv[1]))
