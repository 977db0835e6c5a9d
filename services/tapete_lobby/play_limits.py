"""Players' own limits, which the wallet keeps and checks. The lobby ends the tickets and entries that pass them."""

from tapete.v1.play_limits_pb2 import PlayLimits
from tapete.v1.wallet_pb2 import ChangePlayLimitsRequest, ReadPlayLimitsRequest
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.accounts.credentials import relatives_of
from tapete_lobby.model.players import known, present
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.entering import Entering
from tapete_log.tournaments.terms import TournamentTerms
from tapete_runtime.service import ServiceRuntime


class PlayerLimits:
    def __init__(self, runtime: ServiceRuntime, store: LobbyStore, entering: Entering) -> None:
        self._entering = entering
        self._runtime = runtime
        self._store = store
        self._wallet = WalletServiceStub(runtime.service_client.channel("wallet"))

    async def of(self, player: str) -> PlayLimits:
        request = ReadPlayLimitsRequest(player_id=player)
        return (await self._runtime.service_client.call(self._wallet.ReadPlayLimits, request)).limits

    async def change(self, request: ChangePlayLimitsRequest) -> PlayLimits:
        """A suspended player may too. If it fails half way, repeating it does the rest."""
        await self._runtime.upgrade.require("limits")
        async with self._store.read() as uow:
            present(await uow.players.get(request.player_id))
        changed = await self._runtime.service_client.call(self._wallet.ChangePlayLimits, request)
        await self._end_tickets(request.player_id, changed.passed)
        return changed.limits

    async def check_tickets(self, player: str) -> None:
        """For a player who may just have taken on the limits of another."""
        request = ReadPlayLimitsRequest(player_id=player)
        read = await self._runtime.service_client.call(self._wallet.ReadPlayLimits, request)
        await self._end_tickets(player, read.passed)

    async def _end_tickets(self, player: str, reason: str) -> None:
        """A ticket is stored before its stake is held. So it is either found here, or checked by the wallet."""

        def is_for_coins(terms: TournamentTerms) -> bool:
            return bool(terms.entry or (terms.added and reason == "SELF_EXCLUDED"))

        async def withdraw(uow: UnitOfWork) -> None:
            relatives = await relatives_of(uow, known(await uow.players.get(player)))
            players = [player, *(each.id for each in relatives)]
            for ticket in await uow.tickets_of(players):
                if ticket.stake:
                    uow.withdraw(ticket, reason)
            for each in players:
                await self._entering.withdraw_from_all(uow, each, is_for_coins)

        if reason:
            await self._store.transact([], withdraw)
