"""The player's dealings with the server: getting a seat, following the table, and acting at it."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from tapete.v1 import lobby_pb2, table_pb2
from tapete_client import Client, MoveRefused, Table, TapeteError
from tapete_terminal.choosing import MOVE, Order
from tapete_terminal.match_state import MatchState
from tapete_terminal.private_wait import PrivateWait
from tapete_terminal.prompts import COME_BACK, Prompts

_LEAVING_SECONDS = 3


class CannotPlay(Exception):
    """With a sentence that says why."""


@dataclass(frozen=True)
class TableRequest:
    """The table that the player asks for."""

    offer: lobby_pb2.GameOffer
    stake: int = 0
    seats: int = 0
    entry: int = 0
    bots: bool = False
    private: bool = False
    """To host a private table."""
    code: str = ""
    """Of a private table to join."""


class PlaySession:
    """One match."""

    def __init__(self, client: Client, request: TableRequest, changed: Callable[[], object]) -> None:
        self.prompts = Prompts(request.offer.name)
        self.table: Table | None = None
        self._client, self._request, self._changed = client, request, changed
        self._acting = asyncio.Lock()

    async def follow(self) -> None:
        """Until it is cancelled: once the match is over, it goes on following the balance."""
        table = self.table = await self._seat()
        if not table.latest.HasField("view"):
            raise CannotPlay(f"The table was called off before it began: {table.latest.ending.void_reason}.")
        if not hasattr(table.view, "scores"):
            raise CannotPlay(f"This version of Tapete cannot draw {self._request.offer.name}.")
        names = await self._client.display_names(seat.player_id for seat in table.info.seats)
        state = MatchState(self._request.offer, table.info, table.latest, names)
        self.prompts.state = state
        table.on_emote = self._hear
        async for update in table.updates():
            state.take(update)
            self._changed()
        with suppress(TapeteError):  # the result stays up, though the server has gone
            async for balance in self._client.balances():
                state.balance = balance.available
                self._changed()

    def note_connection(self) -> None:
        state = self.prompts.state
        self.prompts.is_connected = not (state and self.table) or state.is_over or self.table.is_connected

    async def act(self, order: Order) -> None:
        """One at a time, so that each move is tied to the update that the one before it brought."""
        table, prompts = self.table, self.prompts
        assert table is not None
        assert prompts.state is not None
        try:
            async with self._acting:
                if order.kind == MOVE:
                    await table.move(order.text)
                elif order.kind == COME_BACK:
                    await table.come_back()
                else:
                    await table.emote(table_pb2.Phrase.Value(order.text))
        except MoveRefused as refusal:
            prompts.refusal = "" if prompts.state.is_over else prompts.state.narrator.refusal(refusal)
        except TapeteError as error:
            prompts.refusal = error.sentence
        finally:
            prompts.unanswered -= 1
            self._changed()

    async def leave(self) -> bool:
        """False if the server could not be told, and so the seat is still the player's."""
        if self.table is None or self.table.ending or (self.prompts.state and self.prompts.state.is_over):
            return True
        try:
            await asyncio.wait_for(self.table.leave(), _LEAVING_SECONDS)
        except (TimeoutError, TapeteError, MoveRefused):
            return False
        return True

    async def _seat(self) -> Table:
        request = self._request
        for ticket in await self._client.tickets():
            if ticket.game == request.offer.id and ticket.state == lobby_pb2.TICKET_STATE_SEATED:
                table = await self._client.resume(ticket.table_id)
                # The lobby hears of an ending a moment after the players do.
                if not (table.ending or table.info.seats[table.info.your_seat].left):
                    return table
        if request.code and (game := (await self._client.invitation(request.code)).game) != request.offer.id:
            raise CannotPlay(f"That table plays {game}, not {request.offer.id}.")
        if request.private or request.code:
            wait = PrivateWait(self._client, request.offer.id, request.stake, self._say_waiting)
            return await wait.seat(request.code, request.seats, request.entry)
        return await self._client.join(
            request.offer.id,
            request.stake,
            seats=request.seats,
            entry=request.entry,
            bots=request.bots,
            on_ticket=self._queued,
        )

    def _queued(self, ticket: lobby_pb2.Ticket) -> None:
        if ticket.table_id:
            self.prompts.waiting = "Taking your seat…"
        elif ticket.starts_ms:
            self.prompts.waiting = (
                f"The room starts at {time.strftime('%X', time.localtime(ticket.starts_ms / 1000))}."
            )
        else:
            self.prompts.waiting = "Waiting for players…" + " (--bots seats bots.)" * (not self._request.bots)
        self._changed()

    def _say_waiting(self, sentence: str) -> None:
        self.prompts.waiting = sentence
        self._changed()

    def _hear(self, emote: table_pb2.Emote) -> None:
        assert self.prompts.state is not None
        self.prompts.state.hear(emote)
        self._changed()
