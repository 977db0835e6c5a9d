"""This replica's `WatchFriends` streams, and one copy of the presence of each player whom any of them shows."""

import asyncio
import sys
from collections.abc import AsyncGenerator, Iterable
from dataclasses import dataclass, field

from prometheus_client import Gauge

from tapete.v1 import friends_pb2 as pb
from tapete_lobby.friends.friendships import list_of
from tapete_lobby.friends.online import batch_of
from tapete_lobby.friends.presence import Status, shown, statuses_of
from tapete_lobby.friends.schema import presences
from tapete_lobby.storage.followers import Follower, RecentChanges
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.service import ServiceRuntime

_PACE_S = 0.1

_WATCHED = Gauge("tapete_watched_players", "Players whose presence this replica keeps for its streams.")


class _Stream(Follower):
    """Its `version` is that of the list which it has read."""

    def __init__(self, stopping: asyncio.Event) -> None:
        super().__init__(stopping)
        self.states: dict[str, pb.FriendState.ValueType] = {}
        self.unsent: set[str] = set()


@dataclass(slots=True)
class _Watched:
    status: Status | None = None
    """None until it has been read."""
    own: list[_Stream] = field(default_factory=list)
    friends: list[_Stream] = field(default_factory=list)


class FriendWatchers:
    """One job reads every status, in batches, so a change costs one read however many friends are told of it.

    That also keeps an older read from replacing a newer one.
    """

    def __init__(self, runtime: ServiceRuntime) -> None:
        self._runtime = runtime
        self._watched: dict[str, _Watched] = {}
        self._stale: set[str] = set()
        self._alarm = Alarm(_PACE_S)
        self._recent = RecentChanges(runtime, presences)
        runtime.when(self._alarm, self.read_stale)
        runtime.when(self._recent.alarm, self.poll_presences)
        runtime.before_stop.append(self._wake_all)

    async def watch(self, player: str) -> AsyncGenerator[pb.WatchFriendsResponse, None]:
        stream, is_first = _Stream(self._runtime.stopping), True
        own = self._watch(player)
        own.own.append(stream)
        try:
            async for _ in stream.turns():
                if own.status is None:
                    continue
                if stream.version != own.status.list_version:
                    stream.version = own.status.list_version
                    async with self._runtime.db.read() as connection:
                        self._set_list(stream, await list_of(connection, player))
                if (news := self._take_news(stream)) is not None:
                    yield pb.WatchFriendsResponse(
                        friends=news, whole=is_first, presence_hidden=own.status.hidden
                    )
                    is_first = False
        finally:
            self._set_list(stream, {})
            own.own.remove(stream)
            self._forget_if_unwatched(player)

    def mark_stale(self, players: Iterable[str]) -> None:
        self._stale.update(filter(self._watched.__contains__, players))
        if self._stale:
            self._alarm.ring()

    def mark_all_stale(self) -> None:
        self.mark_stale(self._watched)

    async def read_stale(self) -> None:
        with batch_of(self._stale) as players:
            if reading := {each: self._watched[each] for each in players if each in self._watched}:
                async with self._runtime.db.read() as connection:
                    found = await statuses_of(connection, reading)
                for player, watched in reading.items():
                    _update(player, watched, found[player])
        if self._stale:
            self._alarm.ring()
        _WATCHED.set(len(self._watched))

    async def poll_presences(self) -> None:
        """In case a hint was lost."""
        for player, version in await self._recent.read(bool(self._watched)):
            if (watched := self._watched.get(player)) and (
                not watched.status or watched.status.version < version
            ):
                self.mark_stale([player])

    def _watch(self, player: str) -> _Watched:
        if player not in self._watched:
            self._watched[sys.intern(player)] = _Watched()
            self.mark_stale([player])
        return self._watched[player]

    def _forget_if_unwatched(self, player: str) -> None:
        if not (self._watched[player].own or self._watched[player].friends):
            del self._watched[player]

    def _set_list(self, stream: _Stream, states: dict[str, pb.FriendState.ValueType]) -> None:
        before, stream.states = stream.states, {sys.intern(other): state for other, state in states.items()}
        for other in {other for other, _ in before.items() ^ stream.states.items()}:
            stream.unsent.add(other)
            if states.get(other) == pb.FRIEND_STATE_FRIEND:
                self._watch(other).friends.append(stream)
            elif before.get(other) == pb.FRIEND_STATE_FRIEND:
                self._watched[other].friends.remove(stream)
                self._forget_if_unwatched(other)

    def _take_news(self, stream: _Stream) -> list[pb.Friend] | None:
        """None while a friend's status has yet to be read, which will wake the stream."""
        news = []
        for other in sorted(stream.unsent):
            state, presence = stream.states.get(other, pb.FRIEND_STATE_UNSPECIFIED), None
            if state == pb.FRIEND_STATE_FRIEND:
                if (status := self._watched[other].status) is None:
                    return None
                presence = status.presence
            news.append(shown(other, state, presence))
        stream.unsent.clear()
        return news

    async def _wake_all(self) -> None:
        for watched in self._watched.values():
            for stream in watched.own:
                stream.woken.set()


def _update(player: str, watched: _Watched, status: Status) -> None:
    before, watched.status = watched.status, status
    if before is None or before.presence != status.presence:
        for stream in watched.friends:
            stream.unsent.add(player)
            stream.woken.set()
    if before is None or (before.hidden, before.list_version) != (status.hidden, status.list_version):
        for stream in watched.own:
            stream.woken.set()
