"""Saying something at a table, and hearing what is said there."""

import time
from collections import defaultdict
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import NamedTuple

from prometheus_client import Counter

from tapete.v1.chat_pb2 import ChatMessage, GetChatRulesResponse
from tapete_lobby.chat import messages
from tapete_lobby.chat.mutes import mutes_among
from tapete_lobby.chat.schema import chat_messages, chats
from tapete_lobby.chat.seats import ticket_at
from tapete_lobby.errors import forbidden, refused
from tapete_lobby.model.players import in_good_standing
from tapete_lobby.model.tickets import KEPT_MS, Stage, Ticket
from tapete_lobby.storage import followers
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.scopes import of_chat, of_player
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.batching import Batcher
from tapete_runtime.service import ServiceRuntime

LONGEST_TEXT = 200
AFTER_SEAT_MS = 5 * 60_000
"""How long a player may go on talking once the match has ended, or they have left it."""
_READ_INTERVAL_S = 0.02

_SENT = Counter("tapete_chat_messages", "Messages said in tables' chat.", ["kind"])


@dataclass
class _Chat:
    id: str
    version: int = 0
    changed_at: int = 0


class _Listener(NamedTuple):
    table_id: str
    player: str
    after: int


class TableChat:
    def __init__(self, runtime: ServiceRuntime, store: LobbyStore) -> None:
        self._store = store
        self._upgrade = runtime.upgrade
        self._free_text = runtime.settings.chat.free_text
        self.kept_ms = round(runtime.settings.chat.kept_hours * 3_600_000)
        limits = runtime.settings.limits
        self._per_player = Limit("chat_per_minute", limits.chat_per_minute, 60_000)
        self._per_table = Limit("table_chat_per_minute", limits.table_chat_per_minute, 60_000)
        self._followers = followers.Followers(runtime, chats)
        self._reads = Batcher("reads of chat", self._read, interval=_READ_INTERVAL_S)

    async def rules(self, table_id: str, player: str) -> GetChatRulesResponse:
        async with self._store.read() as uow:
            ticket = await _seat_of(uow, table_id, player)
        return GetChatRulesResponse(
            free_text=self._allows_text(ticket),
            longest_text=LONGEST_TEXT,
            messages_per_minute=self._per_player.most,
            kept_ms=self.kept_ms,
        )

    async def say(self, table_id: str, request: str, said: ChatMessage) -> ChatMessage:
        """`said` has its player, and a phrase or a text that has been checked. Gives it as it is stored."""
        await self._upgrade.require("chat")
        player = said.player_id

        async def say(uow: UnitOfWork) -> ChatMessage:
            in_good_standing(await uow.players.get(player))
            if first := await messages.sent_as(uow.connection, table_id, player, request):
                return first
            self._check_may_say(await _seat_of(uow, table_id, player), said, uow.now)
            allowances = Allowances(uow.connection)
            await allowances.spend(self._per_player, player)
            await allowances.spend(self._per_table, table_id)
            return await self._append(uow, table_id, request, said)

        return await self._store.transact([of_player(player), of_chat(table_id)], say)

    async def listen(self, table_id: str, player: str, after: int) -> AsyncGenerator[list[ChatMessage], None]:
        """What the player hears: at once, whenever there is more, and as an empty list for a heartbeat.

        A message that they do not hear causes no response, which would tell them of a block.
        """
        async with self._store.read() as uow:
            await _seat_of(uow, table_id, player)
        heartbeat_at = 0.0
        with self._followers.follow(table_id) as follower:
            async for has_changed in follower.turns():
                heard: list[ChatMessage] = []
                if has_changed:
                    heard, after = await self._reads.submit(_Listener(table_id, player, after))
                    follower.version = after
                if heard or not has_changed or time.monotonic() >= heartbeat_at:
                    heartbeat_at = time.monotonic() + followers.HEARTBEAT_S
                    yield heard

    def _allows_text(self, ticket: Ticket) -> bool:
        return self._free_text == "everywhere" or (self._free_text == "private" and ticket.is_private)

    def _check_may_say(self, ticket: Ticket, said: ChatMessage, now: int) -> None:
        if ticket.stage == Stage.CLOSED and now > ticket.due_at - KEPT_MS + AFTER_SEAT_MS:
            raise refused("CHAT_CLOSED", "You left that table too long ago to talk there.")
        if said.text and not self._allows_text(ticket):
            raise refused("PHRASES_ONLY", "Only the set phrases can be said at this table.")

    async def _append(self, uow: UnitOfWork, table_id: str, request: str, said: ChatMessage) -> ChatMessage:
        """Positions follow the clock, so a gap does not show that a message was left out."""
        stored = Repository(uow.connection, chats, _Chat)
        chat = await stored.get(table_id) or stored.add(_Chat(table_id))
        chat.version, chat.changed_at = max(chat.version + 1, uow.now), uow.now
        await stored.save()
        message = ChatMessage(position=chat.version, sent_ms=uow.now)
        message.MergeFrom(said)
        row = {"table_id": table_id, "request": request, **messages.columns_of(message)}
        await uow.connection.insert(chat_messages, [row])
        self._followers.tell(uow.connection, [table_id])
        uow.connection.after_commit.append(_SENT.labels(message.WhichOneof("kind")).inc)
        return message

    async def _read(self, listeners: list[_Listener]) -> list[tuple[list[ChatMessage], int]]:
        """What each hears, and the position that they have reached.

        A message wakes all of a table's listeners together, so it costs two queries however many they are.
        """
        by_table = defaultdict(list)
        for listener in listeners:
            by_table[listener.table_id].append(listener)
        results = {}
        async with self._store.read() as uow:
            for table_id, present in by_table.items():
                new = await messages.newest(uow.connection, table_id, min(each.after for each in present))
                speakers = {message.player_id for message in new}
                muted = await mutes_among(uow.connection, {each.player for each in present}, speakers)
                for listener in present:
                    unread = [message for message in new if message.position > listener.after]
                    heard = [each for each in unread if (listener.player, each.player_id) not in muted]
                    results[listener] = heard, unread[-1].position if unread else listener.after
        return [results[listener] for listener in listeners]


async def _seat_of(uow: UnitOfWork, table_id: str, player: str) -> Ticket:
    if ticket := await ticket_at(uow, table_id, player):
        return ticket
    raise forbidden("NOT_IN_CHAT", "A table's chat is only for those who sit there.")
