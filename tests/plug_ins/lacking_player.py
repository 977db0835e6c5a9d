"""Plays Siete y Media against bots, in a process that does not have it."""

import asyncio
import json
import sys

from tapete_client import Client, Unverified, events_of, verify, view_of
from tapete_terminal.controls import Controls
from tapete_terminal.match_state import MatchState
from tapete_terminal.prompts import Prompts


async def main(address):
    async with Client(address) as client:
        await client.sign_in_guest()
        (offer,) = (offer for offer in await client.games() if offer.id == "siete-y-media")
        table, events = await client.join(offer.id, seats=2, bots=True), set()
        prompts = Prompts(offer.name)
        prompts.state = MatchState(offer, table.info, table.latest, {})
        screen = "".join(Controls(prompts, print).canvas.lines())
        is_drawn = f"hand  {prompts.state.scene.view.hand[0]}" in screen
        async for update in table.updates():
            events |= {event.DESCRIPTOR.name for event in events_of(update, table.info)}
            if update.legal_moves and update is table.latest:
                await table.move("stand")
        try:
            verdict = await verify(client, table)
        except Unverified as unverified:
            verdict = unverified.code
        return {
            "events": events >= {"SeatStood", "HandsShown", "DealScore"},
            "deal": table.view.deal,
            "bare": view_of(table.latest).DESCRIPTOR.name,
            "verdict": verdict,
            "drawn": is_drawn,
        }


print(json.dumps(asyncio.run(main(sys.argv[1]))))
