"""Who sent a delivery or a receipt, and whether they may. Anyone who reaches NATS can publish one."""

import hashlib

from grpc import StatusCode
from prometheus_client import Counter

from tapete.v1.events_pb2 import Delivery, DeliveryReceipt, DomainEvent
from tapete_log.canonical import canonical
from tapete_rpc.errors import TapeteError
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.db.upgrade import Upgrade

PRODUCERS = {
    "match_ended": "table",
    "seat_left": "table",
    "seat_cashed_out": "table",
    "match_settled": "wallet",
    "players_credited": "wallet",
    "pool_moved": "jackpot",
}
_GOOD_SECONDS = 600
"""So that a copy cannot be played back after a restore, when the ids of events are used again."""

_REFUSED = Counter("tapete_events_refused", "Deliveries and receipts from the wrong sender.", ["service"])


class Senders:
    """One service's. A true message that is refused, as while keys change, is not lost: its outbox sends it again."""

    def __init__(self, service: str, tokens: Tokens, upgrade: Upgrade) -> None:
        self._service = service
        self._tokens = tokens
        self._upgrade = upgrade
        self._refused = _REFUSED.labels(service)

    def sign(self, message: Delivery | DeliveryReceipt) -> None:
        message.token = self._tokens.issue(
            Role.SERVICE, self._service, _GOOD_SECONDS, only_for=_digest(message)
        )

    def check_delivery(self, delivery: Delivery) -> None:
        if not (delivery.consumer == self._service and self._is_from(delivery, {delivery.producer})):
            self._refused.inc()
            sentence = f"A delivery to the {self._service} service is not signed by its producer."
            raise TapeteError(StatusCode.PERMISSION_DENIED, "WRONG_ROLE", sentence)

    def is_true_receipt(self, receipt: DeliveryReceipt) -> bool:
        """An event's id ends with the name of its consumer."""
        consumers = {event.rpartition(":")[2] for event in (*receipt.done, *receipt.failed)}
        if not (is_true := receipt.producer == self._service and self._is_from(receipt, consumers)):
            self._refused.inc()
        return is_true

    def _is_from(self, message: Delivery | DeliveryReceipt, claimed: set[str]) -> bool:
        if not message.token:
            return self._upgrade.finished_at is None and self._tokens.keys.shares_a_secret
        try:
            sender = self._tokens.check(f"Bearer {message.token}", comes_again=False)
        except TapeteError:
            return False
        return sender.role is Role.SERVICE and claimed <= {sender.id} and sender.only_for == _digest(message)


def event_from(producer: str, raw: bytes) -> DomainEvent:
    """Raises ValueError if it is another service's to send."""
    event = DomainEvent.FromString(raw)
    if (kind := event.WhichOneof("kind")) and PRODUCERS[kind] != producer:
        raise ValueError(f"Only the {PRODUCERS[kind]} service may send {kind}.")
    return event


def _digest(message: Delivery | DeliveryReceipt) -> str:
    if isinstance(message, Delivery):
        events = [[each.id, hashlib.sha256(each.event).hexdigest()] for each in message.envelopes]
        said = ["tapete/delivery/1", message.producer, message.consumer, events]
    else:
        failed = [list(each) for each in sorted(message.failed.items())]
        said = ["tapete/receipt/1", message.producer, list(message.done), failed]
    return hashlib.sha256(canonical(said)).hexdigest()
