"""`client.notifications`."""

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
