"""How a player of tournaments comes by each seat."""

import asyncio

from chaos.clients.player_state import EntrantChoice, Manner
from chaos.clients.records import Record
from tapete_client import Client, Table, TapeteError, TicketClosed


class Entrant:
    """It enters each tournament of its series. It outlives the player's clients, which come and go."""

    def __init__(self, choice: EntrantChoice, record: Record) -> None:
        self._series, self._manner = choice
        self._entries = record.entries
        self._playing_in = ""

    @property
    def has_more(self) -> bool:
        return bool(self._playing_in) or not self._series.has_ended

    async def next_table(self, client: Client) -> Table | None:
        """None if this step has led to no seat."""
        if self._playing_in:
            return await self._ask_for_seat(client)
        if (latest := self._series.latest) and latest not in self._entries:
            await self._enter(client, latest)
        else:
            await asyncio.sleep(0.1)
        return None

    async def _enter(self, client: Client, name: str) -> None:
        self._entries[name] = None
        try:
            await client.tournaments.enter(name)
            if self._manner is Manner.WITHDRAWS:
                await client.tournaments.withdraw(name)
        except TapeteError as error:
            # This can also answer the repeat of an entry that was taken, if the tournament has ended meanwhile.
            if error.reason in ("ENTRIES_CLOSED", "TOURNAMENT_FULL"):
                return
            if error.reason != "TOURNAMENT_STARTED":
                raise
            self._entries[name] = True
        else:
            self._entries[name] = self._manner is not Manner.WITHDRAWS
        if self._entries[name] and self._manner is not Manner.STAYS_AWAY:
            self._playing_in = name

    async def _ask_for_seat(self, client: Client) -> Table | None:
        try:
            if table := await client.tournaments.next_table(self._playing_in):
                return table
        except TicketClosed:
            return None
        except TapeteError as error:
            if error.reason != "NOT_ENTERED":  # left without a partner; the verdict judges whether rightly
                raise
        self._playing_in = ""
        return None
