"""PlayLimitService."""

from dataclasses import dataclass

from tapete.v1 import play_limits_pb2 as pb
from tapete.v1.wallet_pb2 import ChangePlayLimitsRequest
from tapete_lobby.play_limits import PlayerLimits
from tapete_runtime.auth.tokens import Role
from tapete_runtime.rpc.access import STAFF, Caller, allow


@dataclass
class PlayLimitApi:
    limits: PlayerLimits

    @allow(Role.PLAYER, *STAFF)
    async def get_play_limits(
        self, request: pb.GetPlayLimitsRequest, caller: Caller
    ) -> pb.GetPlayLimitsResponse:
        return pb.GetPlayLimitsResponse(limits=await self.limits.of(caller.player(request.player_id)))

    @allow(Role.PLAYER)
    async def set_daily_limit(
        self, request: pb.SetDailyLimitRequest, caller: Caller
    ) -> pb.SetDailyLimitResponse:
        change = ChangePlayLimitsRequest(player_id=caller.id, daily_limit=request)
        return pb.SetDailyLimitResponse(limits=await self.limits.change(change))

    @allow(Role.PLAYER)
    async def exclude_self(self, request: pb.ExcludeSelfRequest, caller: Caller) -> pb.ExcludeSelfResponse:
        change = ChangePlayLimitsRequest(player_id=caller.id, exclusion=request)
        return pb.ExcludeSelfResponse(limits=await self.limits.change(change))
