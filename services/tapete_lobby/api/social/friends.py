"""FriendService."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from tapete.v1 import friends_pb2 as pb
from tapete_lobby.friends import codes, presence
from tapete_lobby.friends.friendships import list_of
from tapete_lobby.friends.online import OnlinePlayers
from tapete_lobby.friends.opponents import recent_opponents
from tapete_lobby.friends.requests import FriendRequests
from tapete_lobby.friends.watching import FriendWatchers
from tapete_lobby.storage.scopes import of_player
from tapete_lobby.storage.store import LobbyStore
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.rpc.access import Caller, allow
from tapete_runtime.rpc.fields import checked_id, page_of, page_size, place_in

Result = TypeVar("Result")


@dataclass
class FriendApi:
    store: LobbyStore
    upgrade: Upgrade
    requests: FriendRequests
    online: OnlinePlayers
    watchers: FriendWatchers

    @allow(Role.PLAYER)
    async def get_friend_code(
        self, request: pb.GetFriendCodeRequest, caller: Caller
    ) -> pb.GetFriendCodeResponse:
        async with self.store.read() as uow:
            code = await codes.code_of(uow.connection, caller.id)
        return pb.GetFriendCodeResponse(code=code or await self._write(codes.issue, caller.id))

    @allow(Role.PLAYER)
    async def renew_friend_code(
        self, request: pb.RenewFriendCodeRequest, caller: Caller
    ) -> pb.RenewFriendCodeResponse:
        if not request.old_code:
            raise invalid("old_code", "Give the code that is to be replaced.")
        code = await self._write(partial(codes.issue, replacing=request.old_code), caller.id)
        return pb.RenewFriendCodeResponse(code=code)

    @allow(Role.PLAYER)
    async def list_recent_opponents(
        self, request: pb.ListRecentOpponentsRequest, caller: Caller
    ) -> pb.ListRecentOpponentsResponse:
        def place(opponent: pb.RecentOpponent) -> tuple[int, str]:
            return -opponent.ended_ms, opponent.player_id

        size, after = page_size(request.page_size), tuple(place_in(request.page_token, -(2**62), ""))
        async with self.store.read() as uow:
            found, states = await recent_opponents(uow, caller.id), await list_of(uow.connection, caller.id)
        page, token = page_of(sorted((e for e in found.values() if place(e) > after), key=place), size, place)
        for opponent in page:
            opponent.state = states.get(opponent.player_id, pb.FRIEND_STATE_UNSPECIFIED)
        return pb.ListRecentOpponentsResponse(opponents=page, next_page_token=token)

    @allow(Role.PLAYER)
    async def request_friend(
        self, request: pb.RequestFriendRequest, caller: Caller
    ) -> pb.RequestFriendResponse:
        other = request.player_id
        if has_code := request.HasField("code"):
            await self.upgrade.require("friends")
            other = await codes.owner_of(self.store, caller.id, request.code)
        state = await self._write(partial(self.requests.request, has_code=has_code), caller.id, other)
        return pb.RequestFriendResponse(player_id=other, state=state)

    @allow(Role.PLAYER)
    async def accept_friend_request(
        self, request: pb.AcceptFriendRequestRequest, caller: Caller
    ) -> pb.AcceptFriendRequestResponse:
        await self._write(self.requests.accept, caller.id, request.player_id)
        return pb.AcceptFriendRequestResponse()

    @allow(Role.PLAYER)
    async def decline_friend_request(
        self, request: pb.DeclineFriendRequestRequest, caller: Caller
    ) -> pb.DeclineFriendRequestResponse:
        await self._end(caller.id, request.player_id, pb.FRIEND_STATE_REQUEST_RECEIVED)
        return pb.DeclineFriendRequestResponse()

    @allow(Role.PLAYER)
    async def withdraw_friend_request(
        self, request: pb.WithdrawFriendRequestRequest, caller: Caller
    ) -> pb.WithdrawFriendRequestResponse:
        await self._end(caller.id, request.player_id, pb.FRIEND_STATE_REQUEST_SENT)
        return pb.WithdrawFriendRequestResponse()

    @allow(Role.PLAYER)
    async def remove_friend(self, request: pb.RemoveFriendRequest, caller: Caller) -> pb.RemoveFriendResponse:
        await self._end(caller.id, request.player_id, pb.FRIEND_STATE_FRIEND)
        return pb.RemoveFriendResponse()

    @allow(Role.PLAYER)
    async def list_friends(self, request: pb.ListFriendsRequest, caller: Caller) -> pb.ListFriendsResponse:
        size, (after,) = page_size(request.page_size), place_in(request.page_token, "")
        async with self.store.read() as uow:
            states = await list_of(uow.connection, caller.id)
            page, token = page_of(sorted(each for each in states if each > after), size, lambda each: [each])
            friends = [other for other in page if states[other] == pb.FRIEND_STATE_FRIEND]
            statuses = await presence.statuses_of(uow.connection, [caller.id, *friends])
        doing = {friend: statuses[friend].presence for friend in friends}
        return pb.ListFriendsResponse(
            friends=[presence.shown(other, states[other], doing.get(other)) for other in page],
            next_page_token=token,
            presence_hidden=statuses[caller.id].hidden,
        )

    @allow(Role.PLAYER)
    async def watch_friends(
        self, request: pb.WatchFriendsRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchFriendsResponse]:
        with self.online.holding(caller.id):
            async with aclosing(self.watchers.watch(caller.id)) as responses:
                async for response in responses:
                    yield response

    @allow(Role.PLAYER)
    async def set_presence_hidden(
        self, request: pb.SetPresenceHiddenRequest, caller: Caller
    ) -> pb.SetPresenceHiddenResponse:
        hide = partial(presence.set_hidden, changes=self.requests.changes, hidden=request.hidden)
        await self._write(hide, caller.id)
        return pb.SetPresenceHiddenResponse()

    async def _end(self, player: str, other: str, state: pb.FriendState.ValueType) -> None:
        await self._write(partial(self.requests.end, state=state), player, other)

    async def _write(self, work: Callable[..., Awaitable[Result]], player: str, *others: str) -> Result:
        """`work` is given a unit of work that holds these players' scopes, and then their ids."""
        players = [player, *(checked_id("player_id", other) for other in others)]
        await self.upgrade.require("friends")
        return await self.store.transact(list(map(of_player, players)), lambda uow: work(uow, *players))
