"""InvitationService."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

from tapete.v1 import invitations_pb2 as pb
from tapete_lobby.invitations import choices, hosting, offers
from tapete_lobby.invitations.choices import own_table
from tapete_lobby.invitations.waiting_table import WaitingTable, load_table, waiting_for
from tapete_lobby.model.players import in_good_standing
from tapete_lobby.model.tickets import Stage
from tapete_lobby.queues.invitations import queue_of
from tapete_lobby.queues.unplayed_tickets import UnplayedTickets
from tapete_lobby.storage.followers import Followers
from tapete_lobby.storage.scopes import of_player, of_queue
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.auth.tokens import Role
from tapete_runtime.clock import now_ms
from tapete_runtime.rpc.access import Caller, allow
from tapete_runtime.rpc.fields import checked_id


@dataclass
class InvitationApi:
    store: LobbyStore
    followers: Followers
    unplayed: UnplayedTickets

    @allow(Role.PLAYER)
    async def list_invitations(
        self, request: pb.ListInvitationsRequest, caller: Caller
    ) -> pb.ListInvitationsResponse:
        async with self.store.read() as uow:
            tables = await waiting_for(uow, caller.id)
        return pb.ListInvitationsResponse(tables=[table.shown() for table in reversed(tables)])

    @allow(Role.PLAYER)
    async def watch_invitation(
        self, request: pb.WatchInvitationRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchInvitationResponse]:
        queue = queue_of(request.code)
        async with self.store.read() as uow:
            shown = (await own_table(uow, queue, caller.id)).shown()
        with self.followers.follow(queue) as follower:
            async for has_changed in follower.turns():
                if has_changed or 0 < shown.expires_ms <= now_ms():
                    async with self.store.read() as uow:
                        table = await load_table(uow, queue)
                    if table and table.place_of(caller.id):
                        shown, follower.version = table.shown(), table.invitation.version
                    else:
                        shown = pb.WaitingTable(code=shown.code, state=pb.WAITING_STATE_CLOSED)
                yield pb.WatchInvitationResponse(table=shown)
                if shown.state != pb.WAITING_STATE_WAITING:
                    return

    @allow(Role.PLAYER)
    async def choose_seat(self, request: pb.ChooseSeatRequest, caller: Caller) -> pb.ChooseSeatResponse:
        async def choose(table: WaitingTable) -> None:
            choices.choose_seat(table, caller.id, request.seat if request.HasField("seat") else None)

        await self._change(request.code, caller, choose)
        return pb.ChooseSeatResponse()

    @allow(Role.PLAYER)
    async def allow_short_start(
        self, request: pb.AllowShortStartRequest, caller: Caller
    ) -> pb.AllowShortStartResponse:
        async def agree(table: WaitingTable) -> None:
            choices.allow_short_start(table, caller.id, request.fewest_seats)

        await self._change(request.code, caller, agree)
        return pb.AllowShortStartResponse()

    @allow(Role.PLAYER)
    async def invite_friend(self, request: pb.InviteFriendRequest, caller: Caller) -> pb.InviteFriendResponse:
        friend = checked_id("player_id", request.player_id)

        async def invite(uow: UnitOfWork) -> None:
            in_good_standing(await uow.players.get(caller.id))
            table = await own_table(uow, queue_of(request.code), caller.id)
            await offers.invite_friend(table, caller.id, friend)

        await self.store.transact([of_player(caller.id), of_player(friend)], invite)
        return pb.InviteFriendResponse()

    @allow(Role.PLAYER)
    async def leave_invitation(
        self, request: pb.LeaveInvitationRequest, caller: Caller
    ) -> pb.LeaveInvitationResponse:
        queue = queue_of(request.code)
        async with self.store.read() as uow:
            table = await load_table(uow, queue)
        if table and table.place_of(caller.id):
            await self._change(request.code, caller, lambda table: choices.leave(table, caller.id))
        return pb.LeaveInvitationResponse()

    @allow(Role.PLAYER)
    async def remove_guest(self, request: pb.RemoveGuestRequest, caller: Caller) -> pb.RemoveGuestResponse:
        guest = checked_id("player_id", request.player_id)
        await self._change(request.code, caller, lambda table: hosting.remove_guest(table, caller.id, guest))
        return pb.RemoveGuestResponse()

    @allow(Role.PLAYER)
    async def start_invitation(
        self, request: pb.StartInvitationRequest, caller: Caller
    ) -> pb.StartInvitationResponse:
        await self._change(
            request.code,
            caller,
            lambda table: hosting.start(table, caller.id, request.seats, request.fill_with_bots),
        )
        return pb.StartInvitationResponse()

    @allow(Role.PLAYER)
    async def close_invitation(
        self, request: pb.CloseInvitationRequest, caller: Caller
    ) -> pb.CloseInvitationResponse:
        await self._change(request.code, caller, lambda table: hosting.close(table, caller.id))
        return pb.CloseInvitationResponse()

    async def _change(
        self, code: str, caller: Caller, step: Callable[[WaitingTable], Awaitable[None]]
    ) -> None:
        """Only those who have a place can take the table's lock. A ticket that the step ends counts against them."""
        queue = queue_of(code)

        async def change(uow: UnitOfWork) -> int:
            await step(await own_table(uow, queue, caller.id))
            return sum(ticket.stage == Stage.CLOSED for ticket in uow.tickets.changed())

        async with self.store.read() as uow:
            await own_table(uow, queue, caller.id)
        for _ in range(await self.store.transact([of_queue(queue)], change)):
            self.unplayed.count(caller.id)
