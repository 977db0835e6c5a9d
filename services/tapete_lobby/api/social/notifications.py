"""NotificationService."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from tapete.v1 import notifications_pb2 as pb
from tapete_lobby.accounts.typed_text import checked_message
from tapete_lobby.friends.online import OnlinePlayers
from tapete_lobby.notifications import announcements
from tapete_lobby.notifications.inboxes import KEPT_MS, Inboxes, announcement_in
from tapete_lobby.notifications.reader import InboxReader
from tapete_lobby.storage.store import LobbyStore
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.upgrade import Upgrade
from tapete_runtime.rpc.access import STAFF, Caller, allow
from tapete_runtime.rpc.fields import checked_id, checked_why, page_of, page_size, place_in

LONGEST_ANNOUNCEMENT = 500
_USUAL_ANNOUNCEMENT_MS = 86_400_000


@dataclass
class NotificationApi:
    store: LobbyStore
    inboxes: Inboxes
    reader: InboxReader
    upgrade: Upgrade
    online: OnlinePlayers

    @allow(Role.PLAYER)
    async def watch_notifications(
        self, request: pb.WatchNotificationsRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchNotificationsResponse]:
        if (after := request.after) < 0:
            raise invalid("after", "after cannot be negative.")
        with self.online.holding(caller.id), self.inboxes.followers.follow(caller.id) as follower:
            async for has_changed in follower.turns():
                found: list[pb.Notification] = []
                if has_changed:
                    inbox, found = await self.reader.read(caller.id, after)
                    after, follower.version = inbox.last, inbox.version
                yield pb.WatchNotificationsResponse(notifications=found, read_up_to=inbox.read_up_to)

    @allow(Role.PLAYER)
    async def list_notifications(
        self, request: pb.ListNotificationsRequest, caller: Caller
    ) -> pb.ListNotificationsResponse:
        size, (before,) = page_size(request.page_size), place_in(request.page_token, 2**62)
        _, kept = await self.reader.read(caller.id)
        rest = [each for each in reversed(kept) if each.position < before]
        page, token = page_of(rest, size, lambda each: [each.position])
        unread = sum(not each.read for each in kept)
        return pb.ListNotificationsResponse(notifications=page, next_page_token=token, unread=unread)

    @allow(Role.PLAYER)
    async def mark_notifications_read(
        self, request: pb.MarkNotificationsReadRequest, caller: Caller
    ) -> pb.MarkNotificationsReadResponse:
        await self.store.transact([], lambda uow: self.inboxes.mark_read(uow, caller.id, request.up_to))
        return pb.MarkNotificationsReadResponse()

    @allow(Role.OPERATOR)
    async def announce(self, request: pb.AnnounceRequest, caller: Caller) -> pb.AnnounceResponse:
        key, why = checked_id("key", request.key), checked_why(request.why)
        if not (text := checked_message("text", "An announcement", request.text, LONGEST_ANNOUNCEMENT)):
            raise invalid("text", "An announcement needs some text.")
        if not 0 < (lasts_ms := request.seconds * 1000 or _USUAL_ANNOUNCEMENT_MS) <= KEPT_MS:
            raise invalid("seconds", f"seconds runs from 0 to {KEPT_MS // 1000}, which is 30 days.")
        await self.upgrade.require("announcements")
        async with self.store.write() as uow:
            made = await announcements.announce(uow, key, text, lasts_ms, caller.id, why)
        self.reader.tell_of_announcement()
        return pb.AnnounceResponse(announcement=made)

    @allow(*STAFF)
    async def list_announcements(
        self, request: pb.ListAnnouncementsRequest, caller: Caller
    ) -> pb.ListAnnouncementsResponse:
        async with self.store.read() as uow:
            live = await announcements.live(uow.connection)
        return pb.ListAnnouncementsResponse(announcements=map(announcement_in, live))

    @allow(Role.OPERATOR)
    async def withdraw_announcement(
        self, request: pb.WithdrawAnnouncementRequest, caller: Caller
    ) -> pb.WithdrawAnnouncementResponse:
        key, why = checked_id("announcement_id", request.announcement_id), checked_why(request.why)
        async with self.store.write() as uow:
            await announcements.withdraw(uow, key, caller.id, why)
        return pb.WithdrawAnnouncementResponse()
