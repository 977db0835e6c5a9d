"""`client.private_tables`."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing

from tapete.v1 import invitations_pb2 as pb
from tapete.v1.invitations_pb2_grpc import InvitationServiceStub
from tapete_client.connection import LONG_SILENCE_SECONDS, Connection


class PrivateTables:
    """What to do at a private table while `Client.host` or `Client.accept` waits for it to start."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = InvitationServiceStub(connection.channel("lobby"))

    async def all(self) -> Sequence[pb.WaitingTable]:
        """Those at which this player has a place, newest first. `Client.accept` comes back to one."""
        return (await self._connection.call(self.stub.ListInvitations, pb.ListInvitationsRequest())).tables

    async def watch(self, code: str) -> AsyncIterator[pb.WaitingTable]:
        """The table now, and whenever it changes, until it starts or closes."""
        last, request = None, pb.WatchInvitationRequest(code=code)
        stream = self._connection.follow(self.stub.WatchInvitation, lambda: request, LONG_SILENCE_SECONDS)
        async with aclosing(stream) as responses:
            async for response in responses:
                if response.table != last:
                    yield (last := response.table)

    async def choose_seat(self, code: str, seat: int | None) -> None:
        """None leaves it to the lot."""
        await self._connection.call(self.stub.ChooseSeat, pb.ChooseSeatRequest(code=code, seat=seat))

    async def allow_short_start(self, code: str, fewest_seats: int) -> None:
        request = pb.AllowShortStartRequest(code=code, fewest_seats=fewest_seats)
        await self._connection.call(self.stub.AllowShortStart, request)

    async def invite(self, code: str, friend: str) -> None:
        await self._connection.call(
            self.stub.InviteFriend, pb.InviteFriendRequest(code=code, player_id=friend)
        )

    async def leave(self, code: str) -> None:
        await self._connection.call(self.stub.LeaveInvitation, pb.LeaveInvitationRequest(code=code))

    async def remove(self, code: str, guest: str) -> None:
        """For the host."""
        await self._connection.call(self.stub.RemoveGuest, pb.RemoveGuestRequest(code=code, player_id=guest))

    async def start(self, code: str, *, seats: int = 0, bots: bool = False) -> None:
        """For the host. `seats` makes the table smaller, and `bots` fills its empty seats."""
        request = pb.StartInvitationRequest(code=code, seats=seats, fill_with_bots=bots)
        await self._connection.call(self.stub.StartInvitation, request)

    async def close(self, code: str) -> None:
        """For the host."""
        await self._connection.call(self.stub.CloseInvitation, pb.CloseInvitationRequest(code=code))
