"""`client.chat`."""

import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing

from tapete.v1 import chat_pb2 as pb
from tapete.v1.chat_pb2_grpc import ChatServiceStub
from tapete.v1.table_pb2 import Phrase
from tapete_client.connection import LONG_SILENCE_SECONDS, Connection


class Chat:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = ChatServiceStub(connection.channel("lobby"))

    async def rules(self, table_id: str) -> pb.GetChatRulesResponse:
        """Whether this table allows free text, and the limits."""
        return await self._connection.call(self.stub.GetChatRules, pb.GetChatRulesRequest(table_id=table_id))

    async def say(self, table_id: str, said: str | Phrase.ValueType) -> pb.ChatMessage:
        """A line of text, or a set phrase."""
        request = pb.SendChatRequest(table_id=table_id, request_id=secrets.token_hex(12))
        if isinstance(said, str):
            request.text = said
        else:
            request.phrase = said
        return (await self._connection.call(self.stub.SendChat, request)).message

    async def watch(self, table_id: str, after: int = 0) -> AsyncGenerator[pb.ChatMessage, None]:
        """The messages after a position, and then each new one. It outlasts the match, so close it on leaving."""
        asked = pb.WatchChatRequest(table_id=table_id, after=after)
        async with aclosing(
            self._connection.follow(self.stub.WatchChat, lambda: asked, LONG_SILENCE_SECONDS)
        ) as responses:
            async for response in responses:
                for message in response.messages:
                    asked.after = message.position
                    yield message

    async def mute(self, player_id: str) -> None:
        """Their chat and their emotes, at every table."""
        await self._connection.call(self.stub.MutePlayer, pb.MutePlayerRequest(player_id=player_id))

    async def unmute(self, player_id: str) -> None:
        await self._connection.call(self.stub.UnmutePlayer, pb.UnmutePlayerRequest(player_id=player_id))

    async def muted(self) -> list[str]:
        pages = self._connection.pages(self.stub.ListMutedPlayers, pb.ListMutedPlayersRequest(page_size=200))
        return [player async for page in pages for player in page.player_ids]
