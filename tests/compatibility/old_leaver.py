"""A script for release 0.1.0's Python: join a table of bots, leave it, and verify its log. Prints how it ended."""

import asyncio
import sys

from tapete_client import Client, verify


async def main(address):
    async with Client(address) as client:
        await client.sign_in_guest()
        table = await client.join("brisca", bots=True)
        await table.leave()
        await verify(client, table)
        print((await client.resume(table.id)).ending.void_reason)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
