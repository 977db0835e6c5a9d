"""One client of the SDK, which plays match after match and can be made to misbehave."""

import asyncio
import secrets
from contextlib import suppress
from typing import Any

from chaos.clients.crowd import STAKE, Crowd
from chaos.clients.entrant import Entrant
from chaos.clients.player_state import EntrantChoice, GameChoice, PlayerState
from chaos.clients.records import TableSession
from chaos.clients.seat import Seat
from chaos.waiting import rest, unless_refused
from tapete.v1 import lobby_pb2, table_pb2
from tapete_client import Client, MoveRefused, Table, TapeteError, TicketClosed
from tapete_runtime.clock import now_ms


class Player:
    def __init__(self, crowd: Crowd, state: PlayerState) -> None:
        self._crowd = crowd
        self._state = state
        self._secret = secrets.token_urlsafe(32)
        self._ticket_id = ""
        self._top_up_ms = 0
        choice = state.choice
        self._way_in = Entrant(choice, state.record) if isinstance(choice, EntrantChoice) else choice

    async def play(self) -> None:
        """Until the crowd stops and its last match or tournament is over."""
        while True:
            client = Client(self._state.addresses)
            playing = asyncio.create_task(self._play_matches(client))
            try:
                either: list[asyncio.Future[Any]] = [playing, self._state.absence]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                if playing.done():
                    return playing.result()
                left, table, self._state.is_missing = now_ms(), self._state.table, True
            finally:
                playing.cancel()
                await client.close()  # before the SDK can cancel its ticket
                await asyncio.gather(playing, return_exceptions=True)
            await self._stay_away(client.token, table, *self._state.absence.result())
            self._state.record.absences.append((left, now_ms()))
            self._state.absence = asyncio.Future()

    async def _stay_away(
        self, token: str, table: Table | None, seconds: float, stays_connected: bool
    ) -> None:
        async with Client(self._state.addresses, token=token) as client:
            request = table_pb2.WatchRequest(attach=table_pb2.Attach(table_id=table.id if table else ""))
            unread = (
                client.table.Watch(request, metadata=client.metadata) if table and stays_connected else None
            )
            await rest(seconds, self._crowd.stopping)
            if unread:
                unread.cancel()

    async def _play_matches(self, client: Client) -> None:
        await self._sign_in(client)
        must_look = bool(self._state.record.absences)
        while must_look or self._has_more():
            try:
                self._state.table = await (self._come_back(client) if must_look else self._next_table(client))
                must_look = self._state.is_missing = False
                if self._state.table:
                    self._state.record.sessions.append(TableSession(self._state.table))
                    await Seat(self._crowd, self._state, client, self._state.record.sessions[-1]).play()
                    await self._claim_top_up(client)
            except TapeteError as error:
                self._state.record.problems.append(f"A client was told {error.reason}: {error.sentence}")
                must_look = True
                await asyncio.sleep(1)
            finally:
                self._state.table = None

    async def _sign_in(self, client: Client) -> None:
        while not client.player_id:
            try:
                await client.sign_in_guest(self._secret)
            except TapeteError as error:
                self._crowd.problems.append(f"A sign-in was told {error.reason}: {error.sentence}")
                await asyncio.sleep(1)
        self._state.record.player = client.player_id

    def _has_more(self) -> bool:
        return (
            self._way_in.has_more if isinstance(self._way_in, Entrant) else not self._crowd.stopping.is_set()
        )

    async def _next_table(self, client: Client) -> Table | None:
        way_in = self._way_in
        return await (
            way_in.next_table(client) if isinstance(way_in, Entrant) else self._join(client, way_in)
        )

    async def _claim_top_up(self, client: Client) -> None:
        if now_ms() < self._top_up_ms or not self._crowd.claims_top_ups:
            return
        record = self._state.record
        record.top_up_claims += 1
        with unless_refused("NOT_BROKE"):
            answer = await client.claim_top_up()
            self._top_up_ms = answer.next_ms
            if answer.granted:
                record.top_ups.append(answer.granted)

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

    async def _join(self, client: Client, choice: GameChoice) -> Table | None:
        self._ticket_id = ""
        giving_up = asyncio.create_task(self._give_up_when_stopping(client))
        try:
            return await client.join(
                choice.game,
                0 if choice.against_bots else STAKE,
                seats=choice.seats,
                bots=choice.against_bots,
                on_ticket=self._note,
            )
        except TicketClosed:
            return None
        except TapeteError as error:
            if error.reason != "DODGE_WAIT":  # one who goes missing before `ready` has dodged
                raise
            await rest(int(error.metadata["seconds"]), self._crowd.stopping)
            return None
        finally:
            giving_up.cancel()

    def _note(self, ticket: lobby_pb2.Ticket) -> None:
        self._ticket_id = "" if ticket.table_id else ticket.id

    async def _give_up_when_stopping(self, client: Client) -> None:
        await self._crowd.stopping.wait()
        while True:
            if self._ticket_id:
                await _withdraw(client, self._ticket_id)
            await asyncio.sleep(0.25)


async def _withdraw(client: Client, ticket_id: str) -> None:
    with unless_refused("TICKET_SEATED"):
        await client.cancel(ticket_id)
