"""`client.webhooks`."""

from collections.abc import Sequence

from tapete.v1 import webhooks_pb2 as pb
from tapete.v1.webhooks_pb2_grpc import WebhookServiceStub
from tapete_client.connection import Connection


class Webhooks:
    def __init__(self, connection: Connection) -> None:
        self._call = connection.call
        self.stub = WebhookServiceStub(connection.channel("lobby"))

    async def all(self) -> Sequence[pb.WebhookState]:
        return (await self._call(self.stub.ListWebhooks, pb.ListWebhooksRequest())).webhooks

    async def resume(self, name: str, why: str, *, after: int | None = None) -> pb.WebhookState:
        """Have it tried again now: from where it is, or with the entry after a position of the feed."""
        request = pb.ResumeWebhookRequest(name=name, after_position=after, why=why)
        return (await self._call(self.stub.ResumeWebhook, request)).webhook
