"""`client.notifications`."""

import secrets
from collections.abc import AsyncIterator
from contextlib import aclosing

from tapete.v1 import notifications_pb2 as pb
from tapete.v1.notifications_pb2_grpc import NotificationServiceStub
from tapete_client.connection import LONG_SILENCE_SECONDS, Connection


class Notifications:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = NotificationServiceStub(connection.channel("lobby"))

    async def watch(self, after: int = 0) -> AsyncIterator[pb.Notification]:
        """Those after a position, and then each new one, once and in order, however often the connection drops."""
        request = pb.WatchNotificationsRequest(after=after)
        stream = self._connection.follow(self.stub.WatchNotifications, lambda: request, LONG_SILENCE_SECONDS)
        async with aclosing(stream) as responses:
            async for response in responses:
                for notification in response.notifications:
                    request.after = notification.position
                    yield notification

    async def all(self) -> list[pb.Notification]:
        """Newest first."""
        pages = self._connection.pages(
            self.stub.ListNotifications, pb.ListNotificationsRequest(page_size=100)
        )
        return [notification async for page in pages for notification in page.notifications]

    async def mark_read(self, up_to: int) -> None:
        request = pb.MarkNotificationsReadRequest(up_to=up_to)
        await self._connection.call(self.stub.MarkNotificationsRead, request)

    async def announce(
        self, text: str, why: str, seconds: int = 0, key: str | None = None
    ) -> pb.Announcement:
        """For an operator: tell every player, by default for a day. A repeat under the same key tells nobody again."""
        request = pb.AnnounceRequest(key=key or secrets.token_hex(8), text=text, seconds=seconds, why=why)
        return (await self._connection.call(self.stub.Announce, request)).announcement

    async def announcements(self) -> list[pb.Announcement]:
        """For an operator: those that are being shown."""
        listed = await self._connection.call(self.stub.ListAnnouncements, pb.ListAnnouncementsRequest())
        return list(listed.announcements)

    async def withdraw_announcement(self, announcement_id: str, why: str) -> None:
        request = pb.WithdrawAnnouncementRequest(announcement_id=announcement_id, why=why)
        await self._connection.call(self.stub.WithdrawAnnouncement, request)
