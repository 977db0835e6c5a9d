"""`client.limits`."""

from datetime import datetime

from tapete.v1 import play_limits_pb2 as pb
from tapete.v1.play_limits_pb2_grpc import PlayLimitServiceStub
from tapete_client.connection import Connection


class Limits:
    """A tighter limit holds at once. A looser one, or None for no limit, holds after 24 hours."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = PlayLimitServiceStub(connection.channel("lobby"))

    async def get(self, player_id: str = "") -> pb.PlayLimits:
        """Only an operator names a player."""
        request = pb.GetPlayLimitsRequest(player_id=player_id)
        return (await self._connection.call(self.stub.GetPlayLimits, request)).limits

    async def set_stake(self, coins: int | None) -> pb.PlayLimits:
        return await self._set(pb.SetDailyLimitRequest(kind=pb.DAILY_LIMIT_KIND_STAKE, coins=coins))

    async def set_loss(self, coins: int | None) -> pb.PlayLimits:
        return await self._set(pb.SetDailyLimitRequest(kind=pb.DAILY_LIMIT_KIND_LOSS, coins=coins))

    async def exclude_until(self, until: datetime) -> pb.PlayLimits:
        """Nobody can undo it. A time with no zone is local."""
        request = pb.ExcludeSelfRequest(until_ms=round(until.timestamp() * 1000))
        return (await self._connection.call(self.stub.ExcludeSelf, request)).limits

    async def _set(self, request: pb.SetDailyLimitRequest) -> pb.PlayLimits:
        return (await self._connection.call(self.stub.SetDailyLimit, request)).limits
