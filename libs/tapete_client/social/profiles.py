"""`client.profiles`."""

from collections.abc import Iterable

from tapete.v1 import profiles_pb2 as pb
from tapete.v1.profiles_pb2_grpc import ProfileServiceStub
from tapete_client.connection import Connection

_MOST_PROFILES = 200


class Profiles:
    def __init__(self, connection: Connection) -> None:
        self._call = connection.call
        self.stub = ProfileServiceStub(connection.channel("lobby"))

    async def get(self, player_id: str = "") -> pb.GetProfileResponse:
        """With the player's results. By default, your own."""
        return await self._call(self.stub.GetProfile, pb.GetProfileRequest(player_id=player_id))

    async def of(self, player_ids: Iterable[str]) -> dict[str, pb.Profile]:
        """Names and avatars, by player id. Unknown players are left out."""
        wanted, found = list(player_ids), list[pb.Profile]()
        for start in range(0, len(wanted), _MOST_PROFILES):
            request = pb.GetProfilesRequest(player_ids=wanted[start : start + _MOST_PROFILES])
            found += (await self._call(self.stub.GetProfiles, request)).profiles
        return {profile.player_id: profile for profile in found}

    async def set_avatar(self, avatar_id: int) -> None:
        await self._call(self.stub.SetAvatar, pb.SetAvatarRequest(avatar_id=avatar_id))

    async def reset_name(self, player_id: str, why: str) -> None:
        """For an operator."""
        await self._call(self.stub.ResetName, pb.ResetNameRequest(player_id=player_id, why=why))

    async def rename(self, player_id: str, name: str, why: str) -> None:
        """For an operator."""
        await self._call(
            self.stub.RenamePlayer, pb.RenamePlayerRequest(player_id=player_id, display_name=name, why=why)
        )
