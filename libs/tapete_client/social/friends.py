"""`client.friends`."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from tapete.v1 import friends_pb2 as pb
from tapete.v1.friends_pb2_grpc import FriendServiceStub
from tapete_client.connection import LONG_SILENCE_SECONDS, Connection


class Friends:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = FriendServiceStub(connection.channel("lobby"))

    async def code(self) -> str:
        """By which others can ask to be this player's friend."""
        return (await self._connection.call(self.stub.GetFriendCode, pb.GetFriendCodeRequest())).code

    async def renew_code(self) -> str:
        request = pb.RenewFriendCodeRequest(old_code=await self.code())
        return (await self._connection.call(self.stub.RenewFriendCode, request)).code

    async def recent_opponents(self) -> list[pb.RecentOpponent]:
        """Latest first."""
        request = pb.ListRecentOpponentsRequest(page_size=200)
        pages = self._connection.pages(self.stub.ListRecentOpponents, request)
        return [opponent async for page in pages for opponent in page.opponents]

    async def request(self, code: str) -> pb.RequestFriendResponse:
        return await self._connection.call(self.stub.RequestFriend, pb.RequestFriendRequest(code=code))

    async def request_opponent(self, player_id: str) -> pb.RequestFriendResponse:
        request = pb.RequestFriendRequest(player_id=player_id)
        return await self._connection.call(self.stub.RequestFriend, request)

    async def accept(self, player_id: str) -> None:
        request = pb.AcceptFriendRequestRequest(player_id=player_id)
        await self._connection.call(self.stub.AcceptFriendRequest, request)

    async def decline(self, player_id: str) -> None:
        request = pb.DeclineFriendRequestRequest(player_id=player_id)
        await self._connection.call(self.stub.DeclineFriendRequest, request)

    async def withdraw(self, player_id: str) -> None:
        request = pb.WithdrawFriendRequestRequest(player_id=player_id)
        await self._connection.call(self.stub.WithdrawFriendRequest, request)

    async def remove(self, player_id: str) -> None:
        await self._connection.call(self.stub.RemoveFriend, pb.RemoveFriendRequest(player_id=player_id))

    async def all(self) -> dict[str, pb.Friend]:
        """Friends and open requests, by player id."""
        pages = self._connection.pages(self.stub.ListFriends, pb.ListFriendsRequest(page_size=200))
        return {friend.player_id: friend async for page in pages for friend in page.friends}

    async def watch(self) -> AsyncIterator[dict[str, pb.Friend]]:
        """As `all`, at once and after each change, across reconnections. The player is online meanwhile."""
        known: dict[str, pb.Friend] | None = None
        stream = self._connection.follow(self.stub.WatchFriends, pb.WatchFriendsRequest, LONG_SILENCE_SECONDS)
        async with aclosing(stream) as responses:
            async for response in responses:
                kept = known if known and not response.whole else {}
                merged = kept | {friend.player_id: friend for friend in response.friends}
                if (latest := {key: friend for key, friend in merged.items() if friend.state}) != known:
                    known = latest
                    yield dict(latest)

    async def is_presence_hidden(self) -> bool:
        request = pb.ListFriendsRequest(page_size=1)
        return (await self._connection.call(self.stub.ListFriends, request)).presence_hidden

    async def set_presence_hidden(self, hidden: bool) -> None:
        await self._connection.call(self.stub.SetPresenceHidden, pb.SetPresenceHiddenRequest(hidden=hidden))
