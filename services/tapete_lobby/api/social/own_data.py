"""OwnDataService."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from prometheus_client import Counter

from tapete.v1 import own_data_pb2 as pb
from tapete_lobby.model.players import known, present
from tapete_lobby.own_data.document import OwnData
from tapete_lobby.own_data.json_pieces import json_pieces
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.scopes import of_player
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.limits.slicing import Pacer
from tapete_runtime.rpc.access import Caller, allow, for_own_match
from tapete_runtime.rpc.fields import checked_why

DOWNLOADS_PER_DAY = Limit("downloads_per_day", 5, 86_400_000)
PIECE_CHARACTERS = 32_768

_DOWNLOADS = Counter("tapete_own_data_downloads", "Downloads of a player's data that were begun.", ["role"])


@dataclass
class OwnDataApi:
    store: LobbyStore
    own_data: OwnData

    @allow(Role.PLAYER, Role.OPERATOR)
    @for_own_match()  # so that a suspension does not end it
    async def download_own_data(
        self, request: pb.DownloadOwnDataRequest, caller: Caller
    ) -> AsyncIterator[pb.DownloadOwnDataResponse]:
        document = await self._begin(request, caller)
        text, pacer = "", Pacer()
        async for piece in json_pieces(document):
            text += piece
            while len(text) > PIECE_CHARACTERS:
                yield pb.DownloadOwnDataResponse(text=text[:PIECE_CHARACTERS])
                text = text[PIECE_CHARACTERS:]
            if pacer.is_due:
                await caller.pace()
                await pacer.rest()
        yield pb.DownloadOwnDataResponse(text=text + "\n")

    async def _begin(self, request: pb.DownloadOwnDataRequest, caller: Caller) -> object:
        """A download is counted only once the other services have answered, so retries do not use up the day's."""
        who, is_own = caller.player(request.player_id), caller.role is Role.PLAYER
        why = "" if is_own else checked_why(request.why)
        async with self.store.read() as uow:
            player = (present if is_own else known)(await uow.players.get(who))
            if is_own:
                await Allowances(uow.connection).check(DOWNLOADS_PER_DAY, who)
        coins = await self.own_data.coins(who)

        async def count(uow: UnitOfWork) -> None:
            await Allowances(uow.connection).spend(DOWNLOADS_PER_DAY, who)

        if is_own:
            await self.store.transact([of_player(who)], count)
        else:
            async with self.store.write() as uow:
                await record_change(uow.connection, caller.id, "download data", who, why)
        _DOWNLOADS.labels("player" if is_own else "operator").inc()
        return await self.own_data.document(player, coins)
