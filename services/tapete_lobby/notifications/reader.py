"""Reading inboxes for many callers at once, and bringing announcements to those who are online."""

from collections.abc import Sequence

from tapete.v1.notifications_pb2 import Notification
from tapete_lobby.notifications import announcements
from tapete_lobby.notifications.inboxes import Inbox, Inboxes, inboxes_of, notifications_after
from tapete_lobby.storage.store import LobbyStore
from tapete_runtime.batching import Batcher
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.service import ServiceRuntime

WOKEN_AT_ONCE, WAKING_INTERVAL_S = 250, 0.1
"""An announcement reaches 2,500 of a replica's players a second."""
_MOST_IN_A_QUERY = 125
_TOPIC = "announcements"

Contents = tuple[Inbox, list[Notification]]


class InboxReader:
    def __init__(self, runtime: ServiceRuntime, store: LobbyStore, inboxes: Inboxes) -> None:
        self._store = store
        self._inboxes = inboxes
        self._hints = runtime.hints
        self._reads = Batcher("readings of notifications", self._read, most_waiting=100_000, interval=0.01)
        self._announced = 0
        self._to_wake: list[str] = []
        self._may_be_news = Alarm(poll_s=lambda: max(runtime.hints.poll_s(), 1))
        self._more_to_wake = Alarm(WAKING_INTERVAL_S)
        runtime.hints.listen(_TOPIC, lambda _: self._may_be_news.ring())
        runtime.when(self._may_be_news, self.look_for_announcements)
        runtime.when(self._more_to_wake, self.wake_some)

    async def read(self, player: str, after: int = 0) -> Contents:
        """The notifications are oldest first. The inbox first takes any announcement that it lacks."""
        return await self._reads.submit((player, after))

    def tell_of_announcement(self) -> None:
        """After its commit."""
        self._may_be_news.ring()
        self._hints.send(_TOPIC, [])

    async def look_for_announcements(self) -> None:
        if self._inboxes.followers.keys():
            async with self._store.read() as uow:
                live = await announcements.live(uow.connection)
            if live and live[-1].number > self._announced:
                self._announced, self._to_wake = live[-1].number, list(self._inboxes.followers.keys())
                self._more_to_wake.ring()

    async def wake_some(self) -> None:
        self._inboxes.followers.wake(self._to_wake[:WOKEN_AT_ONCE])
        del self._to_wake[:WOKEN_AT_ONCE]
        if self._to_wake:
            self._more_to_wake.ring()

    async def _read(self, asked: list[tuple[str, int]]) -> Sequence[Contents]:
        players = {player for player, _ in asked}
        async with self._store.read() as uow:
            live = [row.number for row in await announcements.live(uow.connection)]
            found = await inboxes_of(uow.connection, players)
        if behind := [key for key, inbox in found.items() if live and inbox.announced < live[-1]]:
            await self._store.transact([], lambda uow: self._inboxes.take_announcements(uow, behind, live))
        contents: dict[tuple[str, int], Contents] = {}
        in_order = sorted(
            set(asked), key=lambda each: each[1]
        )  # so that a query reads little that is not wanted
        async with self._store.read() as uow:
            found |= await inboxes_of(uow.connection, behind)
            for start in range(0, len(in_order), _MOST_IN_A_QUERY):
                places = [
                    (found[player], after) for player, after in in_order[start : start + _MOST_IN_A_QUERY]
                ]
                told = await notifications_after(uow.connection, places)
                for (inbox, after), own in zip(places, told, strict=True):
                    contents[inbox.id, after] = inbox, own
        return [contents[each] for each in asked]
