"""What operators do in the lobby. `why` is recorded with the operator's name."""

from collections.abc import AsyncGenerator
from functools import cached_property

from tapete.v1 import lobby_admin_pb2 as pb
from tapete.v1.lobby_admin_pb2_grpc import LobbyAdminServiceStub
from tapete_client.connection import Connection


class LobbyAdminCalls(Connection):
    @cached_property
    def lobby_admin(self) -> LobbyAdminServiceStub:
        return LobbyAdminServiceStub(self.channel("lobby"))

    async def find_players(self, text: str = "") -> AsyncGenerator[pb.FoundPlayer, None]:
        """By a part of a name, the start of an id, or an outside account's `sub`. With no text, newest first."""
        async for page in self.pages(self.lobby_admin.FindPlayers, pb.FindPlayersRequest(text=text)):
            for player in page.players:
                yield player

    async def inspect_player(self, player_id: str) -> pb.InspectPlayerResponse:
        return await self.call(self.lobby_admin.InspectPlayer, pb.InspectPlayerRequest(player_id=player_id))

    async def suspend_player(self, player_id: str, why: str, *, until_ms: int = 0) -> None:
        request = pb.SuspendPlayerRequest(player_id=player_id, why=why, until_ms=until_ms)
        await self.call(self.lobby_admin.SuspendPlayer, request)

    async def reinstate_player(self, player_id: str, why: str) -> None:
        await self.call(
            self.lobby_admin.ReinstatePlayer, pb.ReinstatePlayerRequest(player_id=player_id, why=why)
        )

    async def pause_game(self, game: str, why: str) -> int:
        """Gives the number of tickets that this cancelled."""
        return (
            await self.call(self.lobby_admin.PauseGame, pb.PauseGameRequest(game=game, why=why))
        ).cancelled_tickets

    async def resume_game(self, game: str, why: str) -> None:
        await self.call(self.lobby_admin.ResumeGame, pb.ResumeGameRequest(game=game, why=why))

    async def set_maintenance(self, on: bool, why: str) -> int:
        """Gives the number of tickets that this cancelled."""
        request = pb.SetMaintenanceRequest(on=on, why=why)
        return (await self.call(self.lobby_admin.SetMaintenance, request)).cancelled_tickets

    async def status(self) -> pb.GetStatusResponse:
        return await self.call(self.lobby_admin.GetStatus, pb.GetStatusRequest())

    async def rebuild_leaderboards(self, why: str) -> None:
        """Returns once the rebuild has begun."""
        await self.call(self.lobby_admin.RebuildLeaderboards, pb.RebuildLeaderboardsRequest(why=why))

    async def close_restored_tickets(self, why: str) -> pb.CloseRestoredTicketsResponse:
        """After a restore from backup, once the live matches have been voided."""
        return await self.call(self.lobby_admin.CloseRestoredTickets, pb.CloseRestoredTicketsRequest(why=why))
