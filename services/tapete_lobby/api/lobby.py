"""LobbyService."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from tapete.v1 import lobby_pb2 as pb
from tapete_lobby.accounts.sign_in import SignIn
from tapete_lobby.api import listings
from tapete_lobby.catalogue import Catalogue
from tapete_lobby.queues.admission import Admission
from tapete_lobby.queues.eligibility import WalletNotTold
from tapete_lobby.queues.ticket_service import TicketService
from tapete_lobby.queues.unplayed_tickets import UnplayedTickets
from tapete_lobby.storage.store import LobbyStore
from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.tokens import Role
from tapete_runtime.rpc.access import ANY_ROLE, Caller, allow, for_own_match, without_token

_TICKET_SECONDS = 0.005
"""What follows from a ticket in other tasks and services: its table's opening and settling, or its refund."""


@dataclass
class LobbyApi:
    catalogue: Catalogue
    store: LobbyStore
    sign_in: SignIn
    admission: Admission
    ticket_service: TicketService
    unplayed: UnplayedTickets
    queue_counts: listings.QueueCounts

    @without_token
    async def sign_in_guest(self, request: pb.SignInGuestRequest, caller: Caller) -> pb.SignInGuestResponse:
        return pb.SignInGuestResponse(session=await self.sign_in.guest(request.device_secret, caller))

    @allow(*ANY_ROLE)
    async def list_games(self, request: pb.ListGamesRequest, caller: Caller) -> pb.ListGamesResponse:
        async with self.store.read() as uow:
            return pb.ListGamesResponse(games=await listings.games(uow, self.catalogue, request.support))

    @allow(Role.PLAYER)
    @for_own_match()
    async def join(self, request: pb.JoinRequest, caller: Caller) -> AsyncGenerator[pb.JoinResponse, None]:
        self.unplayed.check(caller.id)
        try:
            ticket = await self.admission.admit(caller.id, request)
        except WalletNotTold as refusal:
            await self.sign_in.open_accounts([refusal.player])
            ticket = await self.admission.admit(caller.id, request)
        caller.charge(_TICKET_SECONDS)
        try:
            async with aclosing(self.ticket_service.follow(ticket)) as changes:
                async for shown in changes:
                    yield pb.JoinResponse(ticket=shown)
        except TapeteError as error:
            if not error.is_passing:  # it could not be paid for
                self.unplayed.count(caller.id)
            raise

    @allow(Role.PLAYER)
    @for_own_match()
    async def watch_ticket(
        self, request: pb.WatchTicketRequest, caller: Caller
    ) -> AsyncGenerator[pb.WatchTicketResponse, None]:
        ticket = await self.ticket_service.attend(caller.id, request.ticket_id)
        async with aclosing(self.ticket_service.follow(ticket, may_be_stale=True)) as changes:
            async for shown in changes:
                yield pb.WatchTicketResponse(ticket=shown)

    @allow(Role.PLAYER)
    async def cancel_ticket(self, request: pb.CancelTicketRequest, caller: Caller) -> pb.CancelTicketResponse:
        ticket = await self.ticket_service.cancel(caller.id, request.ticket_id)
        self.unplayed.count(caller.id)
        return pb.CancelTicketResponse(ticket=ticket.shown())

    @allow(Role.PLAYER)
    async def list_tickets(self, request: pb.ListTicketsRequest, caller: Caller) -> pb.ListTicketsResponse:
        tickets = await self.ticket_service.live_tickets(caller.id)
        return pb.ListTicketsResponse(tickets=[ticket.shown() for ticket in tickets])

    @allow(Role.PLAYER)
    async def get_invitation(
        self, request: pb.GetInvitationRequest, caller: Caller
    ) -> pb.GetInvitationResponse:
        invitation = await listings.invitation(self.store, self.catalogue, caller.id, request)
        return pb.GetInvitationResponse(invitation=invitation)

    @allow(*ANY_ROLE)
    async def list_rooms(self, request: pb.ListRoomsRequest, caller: Caller) -> pb.ListRoomsResponse:
        async with self.store.read() as uow:
            return pb.ListRoomsResponse(rooms=await listings.rooms(uow, self.catalogue, request.support))

    @allow(*ANY_ROLE)
    async def list_queues(self, request: pb.ListQueuesRequest, caller: Caller) -> pb.ListQueuesResponse:
        return await self.queue_counts.latest()

    @allow(*ANY_ROLE)
    async def list_public_tables(
        self, request: pb.ListPublicTablesRequest, caller: Caller
    ) -> pb.ListPublicTablesResponse:
        async with self.store.read() as uow:
            return await listings.public_tables(uow, request)
