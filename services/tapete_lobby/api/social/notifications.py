"""NotificationService."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from tapete.v1 import notifications_pb2 as pb
from tapete_lobby.notifications.inboxes import Inboxes, inbox_of, notifications_in
from tapete_lobby.storage.store import LobbyStore
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.rpc.access import Caller, allow
from tapete_runtime.rpc.fields import page_of, page_size, place_in


@dataclass
class NotificationApi:
    store: LobbyStore
    inboxes: Inboxes

    @allow(Role.PLAYER)
    async def watch_notifications(
        self, request: pb.WatchNotificationsRequest, caller: Caller
    ) -> AsyncIterator[pb.WatchNotificationsResponse]:
        if (after := request.after) < 0:
            raise invalid("after", "after cannot be negative.")
        with self.inboxes.followers.follow(caller.id) as follower:
            async for has_changed in follower.turns():
                found = []
                if has_changed:
                    async with self.store.read() as uow:
                        inbox = await inbox_of(uow.connection, caller.id)
                        found = await notifications_in(uow.connection, inbox, after)
                    after, follower.version = inbox.last, inbox.version
                yield pb.WatchNotificationsResponse(notifications=found, read_up_to=inbox.read_up_to)

    @allow(Role.PLAYER)
    async def list_notifications(
        self, request: pb.ListNotificationsRequest, caller: Caller
    ) -> pb.ListNotificationsResponse:
        size, (before,) = page_size(request.page_size), place_in(request.page_token, 2**62)
        async with self.store.read() as uow:
            kept = await notifications_in(uow.connection, await inbox_of(uow.connection, caller.id))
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
