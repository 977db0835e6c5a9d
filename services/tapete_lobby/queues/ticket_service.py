"""What a player does with a ticket once they have it: attend it, look it up, and cancel it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

from tapete.v1 import lobby_pb2 as pb
from tapete_lobby.errors import not_found, refused
from tapete_lobby.handoff.holds import StakeHolds, unpaid
from tapete_lobby.handoff.seat_checker import SeatChecker
from tapete_lobby.model.tickets import Progress, Reason, Stage, Ticket
from tapete_lobby.queues.ticket_watchers import TicketWatchers
from tapete_lobby.queues.upkeep import Upkeep
from tapete_lobby.storage.scopes import of_queue
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import TapeteError, unavailable
from tapete_runtime.rpc.fields import checked_id
from tapete_runtime.value_streams import HEARTBEAT_S


class TicketService:
    def __init__(
        self,
        store: LobbyStore,
        watchers: TicketWatchers,
        upkeep: Upkeep,
        stakes: StakeHolds,
        seat_checker: SeatChecker,
        stopping: asyncio.Event,
    ) -> None:
        self._store = store
        self._watchers = watchers
        self._upkeep = upkeep
        self._holds = stakes
        self._seat_checker = seat_checker
        self._stopping = stopping

    async def follow(self, ticket: Ticket, *, may_be_stale: bool = False) -> AsyncGenerator[pb.Ticket, None]:
        """The ticket as it changes, until it is seated or closed. Whoever attends it sees to its hold."""
        loop = asyncio.get_running_loop()
        with self._watchers.watching(ticket) as watch:
            if may_be_stale and ticket.stage < Stage.SEATED:
                self._watchers.look_again([ticket.id])  # news that came before the watch has passed it by
            if ticket.stage == Stage.HOLDING:
                self._watchers.tell([await self._holds.hold(ticket)])
            sent, beat_at = None, 0.0
            while True:
                ticket = watch.ticket
                if ticket.could_not_pay:
                    raise unpaid(ticket.reason, ticket.cost)
                if (shown := ticket.shown()) != sent or loop.time() >= beat_at:
                    sent, beat_at = shown, loop.time() + HEARTBEAT_S
                    yield shown
                if ticket.stage >= Stage.SEATED:
                    return
                if self._stopping.is_set():
                    raise unavailable("SERVER_STOPPING", "This server is stopping. Attend the ticket again.")
                await watch.wait(beat_at)

    async def attend(self, player: str, ticket_id: str) -> Ticket:
        async with self._store.read() as uow:
            ticket = await _own(uow, player, ticket_id)
        if ticket.stage < Stage.SEATED and not self._watchers.is_renewed(ticket, uow.now):
            await self._upkeep.renew([ticket])
        return ticket

    async def live_tickets(self, player: str) -> list[Ticket]:
        """While the table service cannot be asked, a seat stands as it is stored."""
        table_left = None
        with suppress(TapeteError):
            table_left = (await self._seat_checker.table_left_by(player)).table_id or None
        async with self._store.read() as uow:
            return [ticket for ticket in await uow.tickets_of([player]) if ticket.table_id != table_left]

    async def cancel(self, player: str, ticket_id: str) -> Ticket:
        async def withdraw(uow: UnitOfWork) -> tuple[Ticket, bool]:
            ticket = await _own(uow, player, ticket_id)
            uow.withdraw(ticket, Reason.CANCELLED)
            if ticket.stage == Stage.OPENING:
                table = await uow.tables.get(ticket.table_id)
                if table and table.stalled:
                    table.progress = Progress.ABORTING
            return ticket, ticket.id in uow.released

        async with self._store.read() as uow:
            ticket, is_released = await _own(uow, player, ticket_id), False
        if ticket.stage < Stage.SEATED:
            ticket, is_released = await self._store.transact([of_queue(ticket.queue)], withdraw)
        if ticket.stage == Stage.OPENING:
            raise unavailable("TABLE_OPENING", "The ticket's table is being opened. Ask again.", 0.25)
        if ticket.table_id:
            sentence = "The ticket has a table. To give up the seat, leave the table."
            raise refused("TICKET_SEATED", sentence, table_id=ticket.table_id)
        if is_released:
            # So that the coins can be staked again at once. If the wallet is away, the sweeper has it.
            with suppress(TapeteError):
                await self._holds.release([ticket.id])
        return ticket


async def _own(uow: UnitOfWork, player: str, ticket_id: str) -> Ticket:
    for ticket in await uow.tickets_by_id([checked_id("ticket_id", ticket_id)]):
        if ticket.player == player:
            return ticket
    raise not_found("UNKNOWN_TICKET", "You have no such ticket.")
