"""One client of the SDK, which plays match after match and can be made to misbehave."""

import asyncio
import random
import secrets
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from chaos.records import Record, Sitting
from chaos.seat import Seat
from chaos.waiting import rest
from tapete.v1 import lobby_pb2, table_pb2
from tapete_client import Client, MoveRefused, Table, TapeteError, TicketClosed
from tapete_runtime.clock import now_ms

if TYPE_CHECKING:
    from chaos.crowd import Crowd

STAKE = 100


class Taste(NamedTuple):
    game: str
    seats: int


class Player:
    def __init__(self, crowd: "Crowd", taste: Taste, rng: random.Random) -> None:
        self.crowd = crowd
        self.rng = rng
        self.record = Record()
        self.table: Table | None = None
        self.is_missing = False
        self.repeats_until = 0.0
        self._taste = taste
        self._secret = secrets.token_urlsafe(32)
        self._ticket_id = ""
        self._absence: asyncio.Future[tuple[float, bool]] = asyncio.Future()

    def go_missing(self, seconds: float, *, stays_connected: bool) -> None:
        """With no goodbye. One that stays connected keeps a stream open at its seat, and reads none of it."""
        if not self._absence.done():
            self._absence.set_result((seconds, stays_connected))

    async def live(self) -> None:
        """Until the crowd closes and its last match is over."""
        while True:
            client = Client(self.crowd.addresses)
            visit = asyncio.create_task(self._visit(client))
            try:
                either: list[asyncio.Future[Any]] = [visit, self._absence]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if visit.done():
                    return visit.result()
                left, table, self.is_missing = now_ms(), self.table, True
            finally:
                visit.cancel()
                await client.close()  # before the SDK can cancel its ticket
                await asyncio.gather(visit, return_exceptions=True)
            await self._stay_away(client.token, table, *self._absence.result())
            self.record.absences.append((left, now_ms()))
            self._absence = asyncio.Future()

    async def _stay_away(
        self, token: str, table: Table | None, seconds: float, stays_connected: bool
    ) -> None:
        async with Client(self.crowd.addresses, token=token) as client:
            request = table_pb2.WatchRequest(attach=table_pb2.Attach(table_id=table.id if table else ""))
            unread = (
                client.table.Watch(request, metadata=client.metadata) if table and stays_connected else None
            )
            await rest(seconds, self.crowd.closing)
            if unread:
                unread.cancel()

    async def _visit(self, client: Client) -> None:
        await client.sign_in_guest(self._secret)
        self.record.player = client.player_id
        must_look = bool(self.record.absences)
        while must_look or not self.crowd.closing.is_set():
            try:
                self.table = await (self._come_back(client) if must_look else self._join(client))
                must_look = self.is_missing = False
                if self.table:
                    self.record.sittings.append(Sitting(self.table))
                    await Seat(self, client, self.record.sittings[-1]).play()
            except TapeteError as error:
                self.record.problems.append(f"A client was told {error.reason}: {error.sentence}")
                must_look = True
                await asyncio.sleep(1)
            finally:
                self.table = None

    async def _come_back(self, client: Client) -> Table | None:
        """Its seed is gone, so it cannot take a seat that has yet to say `ready`. It waits for that to be settled."""
        while tickets := await client.tickets():
            if not tickets[0].table_id:
                await _withdraw(client, tickets[0].id)
                continue
            with suppress(MoveRefused):
                return await client.resume(tickets[0].table_id)
            await asyncio.sleep(0.5)
        return None

    async def _join(self, client: Client) -> Table | None:
        self._ticket_id = ""
        giving_up = asyncio.create_task(self._give_up_at_closing(client))
        try:
            return await client.join(self._taste.game, STAKE, seats=self._taste.seats, on_ticket=self._note)
        except TicketClosed:
            return None
        finally:
            giving_up.cancel()

    def _note(self, ticket: lobby_pb2.Ticket) -> None:
        self._ticket_id = "" if ticket.table_id else ticket.id

    async def _give_up_at_closing(self, client: Client) -> None:
        await self.crowd.closing.wait()
        while True:
            if self._ticket_id:
                await _withdraw(client, self._ticket_id)
            await asyncio.sleep(0.25)


async def _withdraw(client: Client, ticket_id: str) -> None:
    try:
        await client.cancel(ticket_id)
    except TapeteError as error:
        if error.reason != "TICKET_SEATED":
            raise
