"""Keeping every replica's catalogue to the stakes, rake and games that an operator has set without a restart."""

from contextlib import suppress

from tapete.v1.jackpot_pb2 import OpenPoolsRequest
from tapete.v1.jackpot_pb2_grpc import JackpotServiceStub
from tapete.v1.lobby_pb2 import BOTS_NOW
from tapete_lobby.catalogue import Catalogue
from tapete_lobby.model.tickets import Reason, Ticket
from tapete_lobby.operations.pausing import withdraw_tickets
from tapete_lobby.storage.store import LobbyStore
from tapete_rpc.errors import TapeteError
from tapete_rules import GAMES, JackpotKind
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.live_settings import LiveSettings
from tapete_runtime.service import ServiceRuntime

_TOPIC = "settings"
_GENERAL = ("money.stakes", "money.rake", "jackpots.share")
_OF_A_GAME = ("offered", "stakes", "rake", "jackpot_share")


class LiveOffers:
    def __init__(self, runtime: ServiceRuntime, catalogue: Catalogue, store: LobbyStore) -> None:
        self._runtime = runtime
        self._catalogue = catalogue
        self._store = store
        self._taken: dict[str, str] = {}
        names = [*_GENERAL, *(f"games.{game}.{name}" for game in GAMES for name in _OF_A_GAME)]
        self._live = runtime.live_settings = LiveSettings(runtime.db, runtime.settings, names)
        self._live.after_change = self._after_change
        hinted = Alarm()
        runtime.hints.listen(_TOPIC, lambda _: hinted.ring())
        runtime.when(hinted, self.take_changed_settings)

    async def take_changed_settings(self) -> None:
        async with self._runtime.db.read() as connection:
            changes = await self._live.changes(connection)
        if changes != self._taken:
            self._catalogue.take(self._live.applied(changes))
            self._taken = changes

    async def _after_change(self) -> None:
        await self.take_changed_settings()
        self._runtime.hints.send(_TOPIC, ())
        async with self._store.write() as uow:
            await withdraw_tickets(uow, Reason.OFFER_ENDED, self._is_no_longer_offered)
        if "jackpot" in self._runtime.deployed:
            with suppress(TapeteError):  # a pool also starts with its first match
                await self._open_pools()

    def _is_no_longer_offered(self, ticket: Ticket) -> bool:
        if (offer := self._catalogue.offers.get(ticket.game)) is None:
            return False  # a plug-in that only other replicas have
        if ticket.is_private:
            return not offer.offered or ticket.stake > offer.highest_private_stake
        return not offer.offered or (ticket.stake not in offer.stakes and ticket.bots != BOTS_NOW)

    async def _open_pools(self) -> None:
        client = self._runtime.service_client
        opening = JackpotServiceStub(client.channel("jackpot")).OpenPools
        for offer in self._catalogue.on_offer():
            if offer.game.jackpot is not JackpotKind.NONE:
                await client.call(opening, OpenPoolsRequest(game=offer.game.id, stakes=offer.stakes))
