"""Carrying a suspension, reinstatement or deletion to where it must hold too: the leaderboards and the wallet."""

from contextlib import suppress

import sqlalchemy as sa

from tapete.v1.wallet_pb2 import Bar, SetBarsRequest
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.records import leaderboards
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.schema import bar_changes, players
from tapete_lobby.storage.store import LobbyStore
from tapete_rpc.errors import TapeteError
from tapete_runtime.db.statements import Connection
from tapete_runtime.rpc.service_client import ServiceClient

_MOST_AT_ONCE = 50
_DUE = (
    sa.select(bar_changes.c.id)
    .where(bar_changes.c.id > sa.bindparam("after"))
    .order_by(bar_changes.c.id)
    .limit(_MOST_AT_ONCE)
)
_ever_barred = sa.or_(players.c.suspended, players.c.deleted, players.c.bar_version > 0)
_NOTE_ALL = bar_changes.insert().from_select(
    ["id"], sa.select(players.c.id).where(_ever_barred, players.c.id.not_in(sa.select(bar_changes.c.id)))
)


class Bars:
    def __init__(self, service_client: ServiceClient, store: LobbyStore) -> None:
        self._service_client = service_client
        self._store = store
        self._wallet = WalletServiceStub(service_client.channel("wallet"))

    async def try_now(self) -> None:
        """So that a change usually holds everywhere by the time its call returns. The job sees to the rest."""
        with suppress(TapeteError):
            await self._tell_wallet(await self._update_boards(after=""))

    async def carry_changes(self) -> None:
        """The boards come first, so that they are right however many changes wait for a wallet that is down."""
        pages, after = [], ""
        while page := await self._update_boards(after):
            pages.append(page)
            after = page[-1].player_id
        for page in pages:
            await self._tell_wallet(page)

    async def _update_boards(self, after: str) -> list[Bar]:
        """For the next page of changes, which it gives."""
        async with self._store.read() as uow:
            due = [row.id for row in await uow.connection.rows(_DUE, after=after)]
        if not due:
            return []
        async with self._store.write() as uow:
            found = await uow.players.by_id(due)
            await leaderboards.hide_barred(uow.connection, {key: found[key].is_barred for key in due})
        return [
            Bar(player_id=key, barred=found[key].is_barred, version=found[key].bar_version) for key in due
        ]

    async def _tell_wallet(self, bars: list[Bar]) -> None:
        if not bars:
            return
        await self._service_client.call(self._wallet.SetBars, SetBarsRequest(bars=bars))
        async with self._store.write() as uow:
            now = await uow.players.by_id([bar.player_id for bar in bars])
            done = [bar.player_id for bar in bars if now[bar.player_id].bar_version == bar.version]
            await uow.connection.run(deleting(bar_changes), ids=done)


async def note_every_bar(connection: Connection) -> None:
    """Replicas of 0.1.0 suspend, reinstate and delete without telling anyone, so all are carried again."""
    await connection.run(_NOTE_ALL)
