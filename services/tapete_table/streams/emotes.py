"""Passing a seat's emote on to all at its table but those who have muted it.

Only the lobby knows the mutes, and they are never sent to a client, which could then tell who had blocked it.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from tapete.v1.chat_pb2 import FindMutesRequest
from tapete.v1.chat_pb2_grpc import ChatServiceStub
from tapete.v1.table_pb2 import Emote, PlayResponse
from tapete_rpc.errors import TapeteError
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.jobs import note_progress
from tapete_runtime.limits.slicing import slices
from tapete_runtime.rpc.service_client import ServiceClient
from tapete_table.streams.broadcaster import Broadcaster

_MOST_WAITING = 5000
_MOST_LISTENERS = 1000
_LOBBY_SECONDS = 2


class _Said(NamedTuple):
    table: Broadcaster
    seq: int
    player: str
    message: bytes


class Emotes:
    def __init__(self, client: ServiceClient) -> None:
        self._client = client
        self._waiting: deque[_Said] = deque(maxlen=_MOST_WAITING)
        self.said = Alarm()

    def say(self, table: Broadcaster, seq: int, player: str, emote: Emote) -> None:
        """Once the entry `seq` is committed. The seat hears itself at once, and the others after `pass_on`."""
        message = PlayResponse(emote=emote).SerializeToString()
        for own in table.among([emote.seat]):
            table.send(seq, own, message)
        self._waiting.append(_Said(table, seq, player, message))
        self.said.ring()

    async def pass_on(self) -> None:
        by_table = defaultdict(list)
        while self._waiting:
            said = self._waiting.popleft()
            by_table[said.table].append(said)
        for tables in slices(list(by_table)):
            await asyncio.gather(*(self._pass_on_at(table, by_table[table]) for table in tables))
            note_progress()

    async def _pass_on_at(self, table: Broadcaster, emotes: Sequence[_Said]) -> None:
        present = table.among()
        listeners = sorted({each.player for each in present if each.player})
        muted = await self._mutes({each.player for each in emotes}, listeners)
        for said in emotes:
            for listener in present:
                is_own = listener.seat is not None and listener.player == said.player
                if not is_own and (listener.player, said.player) not in muted:
                    table.send(said.seq, listener, said.message)

    async def _mutes(self, speakers: set[str], listeners: list[str]) -> set[tuple[str, str]]:
        """None while the lobby is away or runs 0.1.0: a table works without it, and these are only set phrases."""
        lobby, muted = ChatServiceStub(self._client.channel("lobby")), set[tuple[str, str]]()
        for start in range(0, len(listeners), _MOST_LISTENERS):
            request = FindMutesRequest(
                speaker_ids=speakers, listener_ids=listeners[start : start + _MOST_LISTENERS]
            )
            try:
                found = await self._client.call(lobby.FindMutes, request, _LOBBY_SECONDS)
            except TapeteError:
                break
            muted.update((mute.listener_id, mute.speaker_id) for mute in found.mutes)
        return muted
