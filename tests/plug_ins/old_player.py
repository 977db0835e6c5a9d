"""What release 0.1.0's SDK is shown of a server with plug-ins, and of a table of one."""

import asyncio
import json
import sys

from tapete_client import Client, TapeteError


async def reason_of(work):
    try:
        await work
    except TapeteError as error:
        return error.reason


async def main(address, table):
    async with Client(address) as client:
        await client.sign_in_guest()
        return {
            "games": [offer.id for offer in await client.games()],
            "tables": [each.table_id async for each in client.public_tables()],
            "rooms": sorted({room.game for room in await client.rooms()}),
            "refusals": [await reason_of(client.join("siete-y-media")), await reason_of(client.watch(table))],
        }


print(json.dumps(asyncio.run(main(*sys.argv[1:]))))
