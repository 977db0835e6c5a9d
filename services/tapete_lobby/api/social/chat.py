"""ChatService."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass

from tapete.v1 import chat_pb2 as pb
from tapete.v1.table_pb2 import Phrase
from tapete_lobby.accounts.typed_text import checked_message
from tapete_lobby.chat import mutes
from tapete_lobby.chat.table_chat import LONGEST_TEXT, TableChat
from tapete_lobby.model.players import new_id
from tapete_lobby.storage.scopes import of_player
from tapete_lobby.storage.store import LobbyStore
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.rpc.access import Caller, allow
from tapete_runtime.rpc.fields import check_batch, checked_id, page_of, page_size, place_in

MOST_SPEAKERS, MOST_LISTENERS = 200, 1000


@dataclass
class ChatApi:
    store: LobbyStore
    chat: TableChat
    upgrade: Upgrade

    @allow(Role.PLAYER)
    async def send_chat(self, request: pb.SendChatRequest, caller: Caller) -> pb.SendChatResponse:
        table_id = checked_id("table_id", request.table_id)
        request_id = checked_id("request_id", request.request_id or new_id())
        said = pb.ChatMessage(player_id=caller.id)
        if request.HasField("phrase"):
            if not request.phrase or request.phrase not in Phrase.values():
                raise invalid("phrase", "That is not one of the set phrases.")
            said.phrase = request.phrase
        elif text := checked_message("text", "A message", request.text, LONGEST_TEXT):
            said.text = text
        else:
            raise invalid("text", "A message needs a phrase or some text.")
        return pb.SendChatResponse(message=await self.chat.say(table_id, request_id, said))

    @allow(Role.PLAYER)
    async def watch_chat(
        self, request: pb.WatchChatRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchChatResponse]:
        table_id = checked_id("table_id", request.table_id)
        if request.after < 0:
            raise invalid("after", "after cannot be negative.")
        async with aclosing(self.chat.listen(table_id, caller.id, request.after)) as hearing:
            async for heard in hearing:
                yield pb.WatchChatResponse(messages=heard)

    @allow(Role.PLAYER)
    async def get_chat_rules(
        self, request: pb.GetChatRulesRequest, caller: Caller
    ) -> pb.GetChatRulesResponse:
        return await self.chat.rules(checked_id("table_id", request.table_id), caller.id)

    @allow(Role.PLAYER)
    async def mute_player(self, request: pb.MutePlayerRequest, caller: Caller) -> pb.MutePlayerResponse:
        other = checked_id("player_id", request.player_id)
        await self.upgrade.require("mutes")
        await self.store.transact([of_player(caller.id)], lambda uow: mutes.mute(uow, caller.id, other))
        return pb.MutePlayerResponse()

    @allow(Role.PLAYER)
    async def unmute_player(self, request: pb.UnmutePlayerRequest, caller: Caller) -> pb.UnmutePlayerResponse:
        other = checked_id("player_id", request.player_id)
        await self.store.transact([of_player(caller.id)], lambda uow: mutes.unmute(uow, caller.id, other))
        return pb.UnmutePlayerResponse()

    @allow(Role.PLAYER)
    async def list_muted_players(
        self, request: pb.ListMutedPlayersRequest, caller: Caller
    ) -> pb.ListMutedPlayersResponse:
        size, (after,) = page_size(request.page_size), place_in(request.page_token, "")
        async with self.store.read() as uow:
            muted = await mutes.muted_by(uow.connection, caller.id)
        page, token = page_of([other for other in muted if other > after], size, lambda other: [other])
        return pb.ListMutedPlayersResponse(player_ids=page, next_page_token=token)

    @allow("table")
    async def find_mutes(self, request: pb.FindMutesRequest, caller: Caller) -> pb.FindMutesResponse:
        check_batch("speaker_ids", request.speaker_ids, MOST_SPEAKERS)
        check_batch("listener_ids", request.listener_ids, MOST_LISTENERS)
        speakers = {checked_id("speaker_ids", player) for player in request.speaker_ids}
        listeners = {checked_id("listener_ids", player) for player in request.listener_ids}
        async with self.store.read() as uow:
            found = await mutes.mutes_among(uow.connection, listeners, speakers)
        return pb.FindMutesResponse(
            mutes=[pb.Mute(listener_id=listener, speaker_id=speaker) for listener, speaker in sorted(found)]
        )
