"""TournamentService."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from tapete.v1 import tournaments_pb2 as pb
from tapete_lobby.accounts.names import names_of
from tapete_lobby.accounts.sign_in import SignIn
from tapete_lobby.catalogue import Catalogue
from tapete_lobby.model.players import in_good_standing
from tapete_lobby.play_limits import PlayerLimits
from tapete_lobby.queues.eligibility import check_client
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.tournaments import listing, organising
from tapete_lobby.tournaments.entering import Entering
from tapete_lobby.tournaments.relay import StepRelay
from tapete_lobby.tournaments.schedules import Schedules
from tapete_lobby.tournaments.store import TournamentStore, unknown_tournament
from tapete_lobby.tournaments.terms import terms_of
from tapete_lobby.tournaments.views import Snapshot, Views, players_in
from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.limits.play_limit_errors import past_play_limit
from tapete_runtime.rpc.access import ANY_ROLE, STAFF, Caller, allow
from tapete_runtime.rpc.fields import checked_id, checked_why, page_of, page_size, place_in
from tapete_runtime.service import ServiceRuntime

Item = TypeVar("Item")

SHORTEST_PAUSE_S, VIEWS_A_SECOND = 0.25, 250
"""A stream rests between two views, and for longer the more streams its tournament has at this replica."""


@dataclass
class TournamentApi:
    runtime: ServiceRuntime
    catalogue: Catalogue
    store: LobbyStore
    tournaments: TournamentStore
    views: Views
    entering: Entering
    schedules: Schedules
    relay: StepRelay
    sign_in: SignIn
    limits: PlayerLimits

    @allow(*ANY_ROLE)
    async def list_tournaments(
        self, request: pb.ListTournamentsRequest, caller: Caller
    ) -> pb.ListTournamentsResponse:
        async with self.store.read() as uow:
            return await listing.listed(uow, _player(caller), request)

    @allow(*ANY_ROLE)
    async def get_tournament(
        self, request: pb.GetTournamentRequest, caller: Caller
    ) -> pb.GetTournamentResponse:
        return pb.GetTournamentResponse(
            view=(await self._latest(request.tournament_id)).view(_player(caller))
        )

    @allow(*ANY_ROLE)
    async def watch_tournament(
        self, request: pb.WatchTournamentRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchTournamentResponse]:
        followers, tournament = self.tournaments.followers, checked_id("tournament_id", request.tournament_id)
        with followers.follow(tournament) as follower:
            async for has_changed in follower.turns():
                if has_changed:
                    snapshot = await self.views.latest(tournament)
                    view, follower.version = snapshot.view(_player(caller)), snapshot.row.version
                yield pb.WatchTournamentResponse(view=view)
                if snapshot.row.ended_at:
                    return
                await asyncio.sleep(max(SHORTEST_PAUSE_S, followers.count(tournament) / VIEWS_A_SECOND))

    @allow(*ANY_ROLE)
    async def list_standings(
        self, request: pb.ListStandingsRequest, caller: Caller
    ) -> pb.ListStandingsResponse:
        snapshot = await self._latest(request.tournament_id)
        page, token = _page(snapshot.standings, request.page_size, request.page_token)
        standings = list(map(snapshot.standing, page))
        names = await self._names(players_in(standings, ()))
        return pb.ListStandingsResponse(standings=standings, next_page_token=token, display_names=names)

    @allow(*ANY_ROLE)
    async def list_bracket(self, request: pb.ListBracketRequest, caller: Caller) -> pb.ListBracketResponse:
        snapshot = await self._latest(request.tournament_id)
        page, token = _page(snapshot.matches, request.page_size, request.page_token)
        matches = list(map(snapshot.match, page))
        names = await self._names(players_in((), matches))
        return pb.ListBracketResponse(matches=matches, next_page_token=token, display_names=names)

    @allow(Role.PLAYER)
    async def enter_tournament(
        self, request: pb.EnterTournamentRequest, caller: Caller
    ) -> pb.EnterTournamentResponse:
        tournament = checked_id("tournament_id", request.tournament_id)
        if request.partner_id and checked_id("partner_id", request.partner_id) == caller.id:
            raise invalid("partner_id", "You cannot be your own partner.")
        check_client(self.runtime.settings, request.support)
        await self._check_can_be_paid(caller.id, tournament)
        await self.entering.enter(caller.id, request)
        async with self.store.read() as uow:
            row = (await uow.tournaments.by_id([tournament]))[tournament]
        return pb.EnterTournamentResponse(tournament=listing.shown(row, entered=True))

    @allow(Role.PLAYER)
    async def withdraw_from_tournament(
        self, request: pb.WithdrawFromTournamentRequest, caller: Caller
    ) -> pb.WithdrawFromTournamentResponse:
        await self.entering.withdraw(caller.id, checked_id("tournament_id", request.tournament_id))
        # So that the coins can be staked at once. If the wallet is away, the job has it.
        with suppress(TapeteError):
            await self.relay.relay(request.tournament_id)
        return pb.WithdrawFromTournamentResponse()

    @allow(Role.OPERATOR)
    async def create_tournament(
        self, request: pb.CreateTournamentRequest, caller: Caller
    ) -> pb.CreateTournamentResponse:
        tournament = organising.checked_new_id("tournament_id", request.tournament_id)
        why = checked_why(request.why)
        terms = terms_of(request.terms, self.catalogue)
        await self.runtime.upgrade.require("tournaments")
        async with self.store.write() as uow:
            row = await organising.create(uow, self.tournaments, tournament, terms, caller.id, why)
        return pb.CreateTournamentResponse(tournament=listing.shown(row))

    @allow(Role.OPERATOR)
    async def cancel_tournament(
        self, request: pb.CancelTournamentRequest, caller: Caller
    ) -> pb.CancelTournamentResponse:
        tournament, why = checked_id("tournament_id", request.tournament_id), checked_why(request.why)
        async with self.store.write() as uow:
            row = await organising.cancel(uow, self.tournaments, tournament, caller.id, why)
        return pb.CancelTournamentResponse(tournament=listing.shown(row))

    @allow(Role.OPERATOR)
    async def create_schedule(
        self, request: pb.CreateScheduleRequest, caller: Caller
    ) -> pb.CreateScheduleResponse:
        asked, why = request.schedule, checked_why(request.why)
        key, terms = organising.checked_new_id("id", asked.id), terms_of(asked.terms, self.catalogue)
        await self.runtime.upgrade.require("tournaments")
        schedule = await self.schedules.create(key, terms, asked.every_seconds * 1000, caller.id, why)
        return pb.CreateScheduleResponse(schedule=schedule.shown())

    @allow(*STAFF)
    async def list_schedules(
        self, request: pb.ListSchedulesRequest, caller: Caller
    ) -> pb.ListSchedulesResponse:
        return pb.ListSchedulesResponse(schedules=[each.shown() for each in await self.schedules.running()])

    @allow(Role.OPERATOR)
    async def stop_schedule(self, request: pb.StopScheduleRequest, caller: Caller) -> pb.StopScheduleResponse:
        await self.schedules.stop(
            checked_id("schedule_id", request.schedule_id), caller.id, checked_why(request.why)
        )
        return pb.StopScheduleResponse()

    async def _latest(self, tournament: str) -> Snapshot:
        return await self.views.latest(checked_id("tournament_id", tournament))

    async def _names(self, players: set[str]) -> dict[str, str]:
        async with self.store.read() as uow:
            return await names_of(uow.connection, players)

    async def _check_can_be_paid(self, player_id: str, tournament: str) -> None:
        """A prize needs an account in the wallet. A free entry has no hold, which would show a self-exclusion."""
        async with self.store.read() as uow:
            player = in_good_standing(await uow.players.get(player_id))
            row = await uow.tournaments.get(tournament)
        if row is None:
            raise unknown_tournament()
        if failure := (await self.sign_in.open_accounts([player])).get(player.id):
            raise failure
        terms = row.opening.terms
        if terms.added and not terms.entry and (await self.limits.of(player.id)).excluded_until_ms:
            raise past_play_limit("SELF_EXCLUDED")


def _player(caller: Caller) -> str:
    return caller.id if caller.role is Role.PLAYER else ""


def _page(items: Sequence[Item], asked_size: int, token: str) -> tuple[list[Item], str]:
    size, (start,) = page_size(asked_size), place_in(token, 0)
    start = max(start, 0)
    page, following = page_of(items[start : start + size + 1], size, lambda _: [start + size])
    return list(page), following
