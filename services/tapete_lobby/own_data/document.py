"""What a player's download holds. Each part of the lobby that stores something of theirs has a line here."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import Any, TypeVar

import sqlalchemy as sa

from tapete.v1.jackpot_pb2 import ListStreaksRequest
from tapete.v1.jackpot_pb2_grpc import JackpotServiceStub
from tapete.v1.lobby_pb2 import Ticket
from tapete.v1.records_pb2 import PlayedMatch
from tapete.v1.wallet_pb2 import GetBalanceRequest, ListStatementRequest, StatementLine
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_lobby.accounts import blocking, profiles
from tapete_lobby.chat import messages, mutes
from tapete_lobby.friends.own_data import own_data as friends_data
from tapete_lobby.invitations import own_places
from tapete_lobby.model.players import Player
from tapete_lobby.model.tickets import Ticket as StoredTicket
from tapete_lobby.notifications.inboxes import inbox_of, notifications_in
from tapete_lobby.own_data.json_pieces import fields_of
from tapete_lobby.play_limits import PlayerLimits
from tapete_lobby.records import history
from tapete_lobby.reports import review
from tapete_lobby.storage.schema import closed_tickets
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.listing import entered_by
from tapete_runtime.service import ServiceRuntime

Item = TypeVar("Item")

FORMAT = 1
PAGE = 50

# A request is `PLAYER:ID`, so its index finds a player's tickets.
_CLOSED_TICKETS = (
    sa.select(closed_tickets)
    .where(
        closed_tickets.c.request > sa.bindparam("after"),
        closed_tickets.c.request < sa.bindparam("before"),
        closed_tickets.c.player == sa.bindparam("player"),
    )
    .order_by(closed_tickets.c.request)
    .limit(sa.bindparam("most"))
)


class OwnData:
    def __init__(self, runtime: ServiceRuntime, store: LobbyStore, limits: PlayerLimits) -> None:
        self._services = runtime.service_client
        self._store = store
        self._limits = limits
        self._wallet = WalletServiceStub(self._services.channel("wallet"))
        self._jackpot = JackpotServiceStub(self._services.channel("jackpot"))

    async def coins(self, player: str) -> dict[str, Any]:
        """The parts that other services keep. The statement is read only as it is written."""
        balance = await self._services.call(self._wallet.GetBalance, GetBalanceRequest(player_id=player))
        asked = ListStreaksRequest(player_id=player, all_seats=True)
        return {
            "limits": await self._limits.of(player),
            "balance": balance.balance,
            "streaks": list((await self._services.call(self._jackpot.ListStreaks, asked)).streaks),
            "statement": self._statement(player),
        }

    async def document(self, player: Player, coins: dict[str, Any]) -> dict[str, Any]:
        """For `json_pieces`. What has a small bound is read now, and the other lists as they are written."""
        who = player.id
        async with self._store.read() as uow:
            connection = uow.connection
            return {
                "format": FORMAT,
                "made_ms": uow.now,
                "account": player.shown(),
                "profile": {"avatar_id": (await profiles.profiles_of(uow, [who]))[who].avatar},
                "dodges_ms": [int(time) for time in player.dodged_at.split()],
                "statistics": await history.statistics_of(connection, who),
                "matches": self._matches(who),
                "tickets": self._tickets(who),
                "blocked_player_ids": await blocking.blocked_by(uow, who),
                "friends": await friends_data(connection, who),
                "invitations": await own_places.own_data(connection, who),
                "tournament_ids": await entered_by(connection, who),
                "notifications": await notifications_in(connection, await inbox_of(connection, who)),
                "chat": {
                    "muted_player_ids": await mutes.muted_by(connection, who),
                    "messages": self._messages(who),
                },
                "reports": await review.own_data(connection, who),
                **coins,
            }

    async def _pages(
        self, read: Callable[[UnitOfWork, Item | None], Awaitable[Sequence[Item]]]
    ) -> AsyncIterator[Sequence[Item]]:
        """`read` is given the last item so far. No connection is held while the caller reads."""
        page: Sequence[Item] = ()
        while True:
            async with self._store.read() as uow:
                page = await read(uow, page[-1] if page else None)
            yield page
            if len(page) < PAGE:
                return

    def _matches(self, player: str) -> AsyncIterator[Sequence[PlayedMatch]]:
        async def read(uow: UnitOfWork, last: PlayedMatch | None) -> list[PlayedMatch]:
            at, table = (last.ended_ms, last.table_id) if last else history.NEWEST
            return await history.matches_before(uow.connection, player, at, table, PAGE)

        return self._pages(read)

    async def _messages(self, player: str) -> AsyncIterator[list[dict[str, Any]]]:
        async for rows in self._pages(lambda uow, last: messages.said_by(uow.connection, player, last, PAGE)):
            yield [{"table_id": row.table_id, **fields_of(messages.message_in(row))} for row in rows]

    async def _tickets(self, player: str) -> AsyncIterator[list[Ticket]]:
        async def read(uow: UnitOfWork, last: StoredTicket | None) -> list[StoredTicket]:
            after = last.request if last else player
            return await uow.tickets.load(
                _CLOSED_TICKETS, player=player, after=after, before=_past(player), most=PAGE
            )

        async with self._store.read() as uow:
            live = await uow.tickets_of([player])
        yield [each.shown() for each in live]
        seen = {each.id for each in live}
        async for page in self._pages(read):
            yield [each.shown() for each in page if each.id not in seen]

    async def _statement(self, player: str) -> AsyncIterator[Sequence[StatementLine]]:
        request = ListStatementRequest(player_id=player, page_size=PAGE)
        while True:
            page = await self._services.call(self._wallet.ListStatement, request)
            yield page.lines
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token


def _past(player: str) -> str:
    """Text that sorts just after all that begins with this id, which is in hex, whatever the database's collation."""
    return player[:-1] + ("a" if player[-1] == "9" else chr(ord(player[-1]) + 1))
