"""LobbyAdminService."""

from dataclasses import dataclass

import sqlalchemy as sa

from tapete.v1 import lobby_admin_pb2 as pb
from tapete_lobby.accounts.credentials import relatives_of
from tapete_lobby.bars import Bars
from tapete_lobby.catalogue import known_game
from tapete_lobby.handoff.restore_cleanup import RestoreCleanup
from tapete_lobby.launch.running_server import check_server
from tapete_lobby.model.players import known
from tapete_lobby.model.tickets import Reason, Stage
from tapete_lobby.queues.ticket_service import TicketService
from tapete_lobby.records.projections import begin_rebuild
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.schema import paused_games, tickets
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UNSEATED
from tapete_lobby.tournaments.entering import Entering
from tapete_lobby.tournaments.organising import cancel_all
from tapete_lobby.tournaments.store import TournamentStore
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.rpc.access import Caller, allow
from tapete_runtime.rpc.fields import checked_id, checked_why
from tapete_runtime.service import ServiceRuntime

_OF_GAME = sa.select(tickets).where(UNSEATED, tickets.c.game == sa.bindparam("game"))


@dataclass
class LobbyAdminApi:
    store: LobbyStore
    ticket_service: TicketService
    restore_cleanup: RestoreCleanup
    bars: Bars
    runtime: ServiceRuntime
    tournaments: TournamentStore
    entering: Entering

    @allow(Role.OPERATOR)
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
        await self._set_suspended(request.player_id, caller, request.why, suspended=True)
        return pb.SuspendPlayerResponse()

    @allow(Role.OPERATOR)
    async def reinstate_player(
        self, request: pb.ReinstatePlayerRequest, caller: Caller
    ) -> pb.ReinstatePlayerResponse:
        await self._set_suspended(request.player_id, caller, request.why, suspended=False)
        return pb.ReinstatePlayerResponse()

    @allow(Role.SERVICE)
    async def list_bars(self, request: pb.ListBarsRequest, caller: Caller) -> pb.ListBarsResponse:
        return await self.bars.listed_after(request.after_position)

    @allow(Role.OPERATOR)
    async def pause_game(self, request: pb.PauseGameRequest, caller: Caller) -> pb.PauseGameResponse:
        game, why = known_game(request.game).id, checked_why(request.why)
        async with self.store.write() as uow:
            if game not in await uow.paused_games():
                await uow.connection.insert(paused_games, [{"id": game}])
                await record_change(uow.connection, caller.id, "pause game", game, why)
            unseated = [each for each in await uow.tickets.load(_OF_GAME, game=game) if not each.tournament]
            for ticket in unseated:
                uow.withdraw(ticket, Reason.GAME_PAUSED)
        return pb.PauseGameResponse(cancelled_tickets=sum(each.stage == Stage.CLOSED for each in unseated))

    @allow(Role.OPERATOR)
    async def resume_game(self, request: pb.ResumeGameRequest, caller: Caller) -> pb.ResumeGameResponse:
        game, why = known_game(request.game).id, checked_why(request.why)
        async with self.store.write() as uow:
            if await uow.connection.run(deleting(paused_games), ids=[game]):
                await record_change(uow.connection, caller.id, "resume game", game, why)
        return pb.ResumeGameResponse()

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

    async def _set_suspended(self, player_id: str, caller: Caller, why: str, *, suspended: bool) -> None:
        """It holds for everyone who has had the player's credentials, or deleting first would escape it."""
        checked_why(why)
        async with self.store.write() as uow:
            player = known(await uow.players.get(checked_id("player_id", player_id)))
            for each in (player, *await relatives_of(uow, player)):
                if each.suspended != suspended:
                    each.suspended = suspended
                    uow.note_bar_change(each)
                    action = "suspend player" if suspended else "reinstate player"
                    await record_change(uow.connection, caller.id, action, each.id, why)
                if suspended:
                    await uow.withdraw_player(each.id, Reason.PLAYER_SUSPENDED)
                    await self.entering.withdraw_from_all(uow, each.id)
        await self.bars.try_now()
