"""WebhookService."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tapete.v1 import webhooks_pb2 as pb
from tapete_lobby.errors import not_found
from tapete_runtime.auth.tokens import Role
from tapete_runtime.rpc.access import Caller, allow
from tapete_runtime.rpc.fields import checked_why

if TYPE_CHECKING:
    from tapete_lobby.operations.webhooks import WebhookSender


@dataclass
class WebhookApi:
    senders: "Mapping[str, WebhookSender]"

    @allow(Role.OPERATOR)
    async def list_webhooks(self, request: pb.ListWebhooksRequest, caller: Caller) -> pb.ListWebhooksResponse:
        return pb.ListWebhooksResponse(webhooks=[await each.state() for each in self.senders.values()])

    @allow(Role.OPERATOR)
    async def resume_webhook(
        self, request: pb.ResumeWebhookRequest, caller: Caller
    ) -> pb.ResumeWebhookResponse:
        if (sender := self.senders.get(request.name)) is None:
            raise not_found("UNKNOWN_WEBHOOK", "The settings have no webhook of that name.")
        after = request.after_position if request.HasField("after_position") else None
        await sender.resume(after, caller.id, checked_why(request.why))
        return pb.ResumeWebhookResponse(webhook=await sender.state())
