"""LobbyAdminService."""

from dataclasses import dataclass

from tapete.v1 import lobby_admin_pb2 as pb
from tapete_lobby.accounts.jwts import Jwts
from tapete_lobby.bars import Bars
from tapete_lobby.catalogue import known_game
from tapete_lobby.handoff.restore_cleanup import RestoreCleanup
from tapete_lobby.launch.running_server import check_server
from tapete_lobby.model.players import known
from tapete_lobby.operations import pausing
from tapete_lobby.operations.player_search import find_players
from tapete_lobby.operations.suspensions import Suspensions
from tapete_lobby.queues.ticket_service import TicketService
from tapete_lobby.records.projections import begin_rebuild
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.tournaments.organising import cancel_all
from tapete_lobby.tournaments.store import TournamentStore
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.clock import now_ms
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.rpc.access import STAFF, Caller, allow
from tapete_runtime.rpc.fields import checked_id, checked_why, page_size
from tapete_runtime.service import ServiceRuntime

LONGEST_SEARCH = 255
LONGEST_SUSPENSION_MS = 3653 * 86_400_000


@dataclass
class LobbyAdminApi:
    store: LobbyStore
    ticket_service: TicketService
    restore_cleanup: RestoreCleanup
    bars: Bars
    runtime: ServiceRuntime
    tournaments: TournamentStore
    suspensions: Suspensions
    jwts: Jwts

    @allow(*STAFF)
    async def find_players(self, request: pb.FindPlayersRequest, caller: Caller) -> pb.FindPlayersResponse:
        if len(text := request.text.strip()) > LONGEST_SEARCH:
            raise invalid("text", f"Search for {LONGEST_SEARCH} characters at most.")
        async with self.store.read() as uow:
            return await find_players(uow, self.jwts, text, request.page_token, page_size(request.page_size))

    @allow(*STAFF)
    async def inspect_player(
        self, request: pb.InspectPlayerRequest, caller: Caller
    ) -> pb.InspectPlayerResponse:
        async with self.store.read() as uow:
            player = known(await uow.players.get(checked_id("player_id", request.player_id)))
        return pb.InspectPlayerResponse(
            account=player.shown(),
            deleted=player.deleted,
            match_number=player.match_number,
            tickets=[ticket.shown() for ticket in await self.ticket_service.live_tickets(player.id)],
        )

    @allow(Role.OPERATOR)
    async def suspend_player(
        self, request: pb.SuspendPlayerRequest, caller: Caller
    ) -> pb.SuspendPlayerResponse:
        player, why = checked_id("player_id", request.player_id), checked_why(request.why)
        if until := request.until_ms or None:
            if not 0 < until - now_ms() <= LONGEST_SUSPENSION_MS:
                raise invalid("until_ms", "A suspension must end in the next ten years, or have no end.")
            await self.runtime.upgrade.require("suspensions that end")
        await self.suspensions.set(player, caller.id, why, suspended=True, until=until)
        return pb.SuspendPlayerResponse()

    @allow(Role.OPERATOR)
    async def reinstate_player(
        self, request: pb.ReinstatePlayerRequest, caller: Caller
    ) -> pb.ReinstatePlayerResponse:
        player, why = checked_id("player_id", request.player_id), checked_why(request.why)
        await self.suspensions.set(player, caller.id, why, suspended=False)
        return pb.ReinstatePlayerResponse()

    @allow(Role.SERVICE)
    async def list_bars(self, request: pb.ListBarsRequest, caller: Caller) -> pb.ListBarsResponse:
        return await self.bars.listed_after(request.after_position)

    @allow(Role.OPERATOR)
    async def pause_game(self, request: pb.PauseGameRequest, caller: Caller) -> pb.PauseGameResponse:
        game, why = known_game(request.game).id, checked_why(request.why)
        async with self.store.write() as uow:
            return pb.PauseGameResponse(cancelled_tickets=await pausing.pause(uow, game, caller.id, why))

    @allow(Role.OPERATOR)
    async def resume_game(self, request: pb.ResumeGameRequest, caller: Caller) -> pb.ResumeGameResponse:
        game, why = known_game(request.game).id, checked_why(request.why)
        async with self.store.write() as uow:
            await pausing.resume(uow, game, caller.id, why)
        return pb.ResumeGameResponse()

    @allow(Role.OPERATOR)
    async def set_maintenance(
        self, request: pb.SetMaintenanceRequest, caller: Caller
    ) -> pb.SetMaintenanceResponse:
        why, done = checked_why(request.why), pb.SetMaintenanceResponse()
        await self.runtime.upgrade.require("maintenance")
        async with self.store.write() as uow:
            if request.on:
                done.cancelled_tickets = await pausing.begin_maintenance(uow, caller.id, why)
            else:
                await pausing.end_maintenance(uow, self.tournaments, caller.id, why)
        return done

    @allow(*STAFF)
    async def get_status(self, request: pb.GetStatusRequest, caller: Caller) -> pb.GetStatusResponse:
        async with self.store.read() as uow:
            return await pausing.status(uow)

    @allow(Role.OPERATOR)
    async def rebuild_leaderboards(
        self, request: pb.RebuildLeaderboardsRequest, caller: Caller
    ) -> pb.RebuildLeaderboardsResponse:
        async with self.store.write() as uow:
            await record_change(
                uow.connection, caller.id, "rebuild leaderboards", "all", checked_why(request.why)
            )
            await begin_rebuild(uow.connection)
        self.store.alarms.feed_grew.ring()
        return pb.RebuildLeaderboardsResponse()

    @allow(Role.OPERATOR)
    async def close_restored_tickets(
        self, request: pb.CloseRestoredTicketsRequest, caller: Caller
    ) -> pb.CloseRestoredTicketsResponse:
        async with self.store.write() as uow:
            await record_change(
                uow.connection, caller.id, "close restored tickets", "all", checked_why(request.why)
            )
            await cancel_all(uow, self.tournaments, caller.id, request.why)
        return await self.restore_cleanup.close_tickets()

    @allow(Role.OPERATOR)
    async def list_launch_checks(
        self, request: pb.ListLaunchChecksRequest, caller: Caller
    ) -> pb.ListLaunchChecksResponse:
        return pb.ListLaunchChecksResponse(checks=await check_server(self.runtime, caller))
