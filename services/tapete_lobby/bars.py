"""Carrying a suspension, reinstatement or deletion to where it must hold too: leaderboards, wallet and open streams."""

from collections.abc import Collection
from contextlib import suppress

import sqlalchemy as sa

from tapete.v1.lobby_admin_pb2 import ListBarsResponse
from tapete.v1.wallet_pb2 import Bar, SetBarsRequest
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.model.players import Player
from tapete_lobby.records import leaderboards
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.schema import bar_changes, bar_list, players
from tapete_lobby.storage.scopes import ACCOUNTS, PROJECTIONS
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import TapeteError
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection
from tapete_runtime.service import ServiceRuntime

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
_MOST_LISTED = 1000
_FOR_EVER = 2**62
_LAST_LISTED = sa.select(sa.func.max(bar_list.c.position))
_LISTED = (
    sa.select(bar_list)
    .where(bar_list.c.position > sa.bindparam("after"))
    .order_by(bar_list.c.position)
    .limit(_MOST_LISTED)
)


class Bars:
    def __init__(self, runtime: ServiceRuntime, store: LobbyStore) -> None:
        self._service_client = runtime.service_client
        self._token_ms = round(runtime.settings.sign_in.token_hours * 3_600_000)
        self._store = store
        self._wallet = WalletServiceStub(runtime.service_client.channel("wallet"))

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

    async def listed_after(self, position: int) -> ListBarsResponse:
        async with self._store.read() as uow:
            rows = await uow.connection.rows(_LISTED, after=position)
        page = ListBarsResponse(more=len(rows) == _MOST_LISTED)
        for row in rows:
            page.bars.add(
                player_id=row.id,
                position=row.position,
                suspended=row.suspended,
                deleted=row.deleted,
                until_ms=row.due_at,
            )
        return page

    async def _list(self, connection: Connection, changed: Collection[Player]) -> None:
        """Positions follow the clock too, so that they still rise once the last row has been swept."""
        now = now_ms()
        first = max(await connection.value(_LAST_LISTED) or 0, now * 1000) + 1
        rows = [
            {
                "id": each.id,
                "position": position,
                "suspended": each.suspended,
                "deleted": each.deleted,
                "due_at": _FOR_EVER if each.suspended else now + max(self._token_ms, 86_400_000),
            }
            for position, each in enumerate(changed, first)
        ]
        await connection.upsert(bar_list, rows)

    async def _update_boards(self, after: str) -> list[Bar]:
        """For the next page of changes, which it gives."""
        async with self._store.read() as uow:
            due = [row.id for row in await uow.connection.rows(_DUE, after=after)]
        if not due:
            return []

        async def update(uow: UnitOfWork) -> dict[str, Player]:
            found = await uow.players.by_id(due)
            await leaderboards.hide_barred(uow.connection, {key: found[key].is_barred for key in due})
            await self._list(uow.connection, found.values())
            return found

        found = await self._store.transact([PROJECTIONS], update)
        return [
            Bar(player_id=key, barred=found[key].is_barred, version=found[key].bar_version) for key in due
        ]

    async def _tell_wallet(self, bars: list[Bar]) -> None:
        if not bars:
            return
        await self._service_client.call(self._wallet.SetBars, SetBarsRequest(bars=bars))

        async def strike_off(uow: UnitOfWork) -> None:
            now = await uow.players.by_id([bar.player_id for bar in bars])
            done = [bar.player_id for bar in bars if now[bar.player_id].bar_version == bar.version]
            await uow.connection.run(deleting(bar_changes), ids=done)

        await self._store.transact([ACCOUNTS], strike_off)


async def note_every_bar(connection: Connection) -> None:
    """Replicas of 0.1.0 suspend, reinstate and delete without telling anyone, so all are carried again."""
    await connection.run(_NOTE_ALL)
