"""An entry of the feed as a request of the Standard Webhooks specification."""

import base64
import hashlib
import hmac
import json
import time
from datetime import UTC, datetime

from google.protobuf.json_format import MessageToDict

from tapete.v1.events_pb2 import DomainEvent
from tapete_lobby.records.feed import shown_entry
from tapete_runtime.config.webhooks import Webhook, key_in


def signed_message(webhook: Webhook, position: int, event: DomainEvent) -> tuple[dict[str, str], bytes]:
    """Its headers and its body. The id comes from the event, since a restore uses positions again."""
    kind, at = {
        "match_ended": ("match.ended", event.match_ended.ended_ms),
        "match_settled": ("match.settled", event.match_settled.time_ms),
        "pool_moved": ("jackpot.won", event.pool_moved.time_ms),
    }[event.WhichOneof("kind") or ""]
    data = MessageToDict(
        shown_entry(position, event),
        preserving_proto_field_name=True,
        always_print_fields_with_no_presence=True,
    )
    happened = datetime.fromtimestamp(at / 1000, UTC).isoformat(timespec="milliseconds")
    body = json.dumps({"type": kind, "timestamp": happened, "data": data}, separators=(",", ":")).encode()
    message_id, now = f"msg_{hashlib.sha256(event.SerializeToString()).hexdigest()[:32]}", int(time.time())
    signed = f"{message_id}.{now}.".encode() + body
    signatures = (
        f"v1,{base64.b64encode(hmac.digest(key_in(secret), signed, 'sha256')).decode()}"
        for secret in filter(None, (webhook.secret, webhook.previous_secret))
    )
    return {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": " ".join(signatures),
    }, body
