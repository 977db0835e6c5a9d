"""Waiting at a private table: showing its code and how many have come, and coming back to it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from tapete_client import Client, Table, TapeteError


class PrivateWait:
    def __init__(self, client: Client, game: str, stake: int, say: Callable[[str], None]) -> None:
        self._client, self._game, self._stake, self._say = client, game, stake, say
        self._showing: asyncio.Task[None] | None = None

    async def seat(self, code: str, seats: int, entry: int) -> Table:
        """With no code, the player hosts: their own table on these terms if one still waits, or else a new one."""
        client = self._client
        code = code or await self._own_code(seats)
        for ticket in await client.tickets():
            if code and ticket.invitation_code == _letters(code) and not ticket.table_id:
                await client.cancel(ticket.id)  # left by a terminal that was killed
        try:
            if code:
                return await client.accept(
                    code,
                    self._stake,
                    entry=entry,
                    on_ticket=lambda ticket: self._show(ticket.invitation_code),
                )
            return await client.host(self._game, self._stake, seats=seats, entry=entry, on_code=self._show)
        finally:
            if self._showing:
                self._showing.cancel()

    async def _own_code(self, seats: int) -> str:
        for table in await self._client.private_tables.all():
            is_alike = (table.game, table.stake) == (self._game, self._stake) and seats in (0, table.seats)
            if is_alike and table.host_id == self._client.player_id and not table.waits_for_start:
                return table.code
        return ""

    def _show(self, code: str) -> None:
        if self._showing is None:
            self._say(f"The table's code is {code}.")
            self._showing = asyncio.create_task(self._count_players(code))

    async def _count_players(self, code: str) -> None:
        with suppress(TapeteError):  # the ticket's own stream tells of whatever matters
            async for table in self._client.private_tables.watch(code):
                here = sum(player.here for player in table.players)
                self._say(
                    f"The table's code is {code}. Players here: {here} of {table.seats - table.bot_seats}."
                )


def _letters(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper()
