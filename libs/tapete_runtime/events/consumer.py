"""Handing a delivery to a service, so that one bad event holds up no other."""

from collections.abc import Awaitable, Callable, Sequence

import structlog
from prometheus_client import Counter

from tapete.v1.events_pb2 import Delivery, DeliveryReceipt, DomainEvent, Envelope
from tapete_rpc.errors import TapeteError
from tapete_runtime.events.senders import Senders, event_from

Consumer = Callable[[Sequence[DomainEvent]], Awaitable[None]]
"""Commits all the events or none. It must take any event again, and in any order."""

_log = structlog.get_logger()
_EVENTS = Counter("tapete_events_consumed", "Events handled, repeats included.", ["service", "result"])


async def consume(consumer: Consumer, senders: Senders, delivery: Delivery) -> DeliveryReceipt:
    """Raises, and gives no receipt, if the delivery is forged, or after a passing error, which is no event's fault."""
    senders.check_delivery(delivery)
    receipt = DeliveryReceipt(producer=delivery.producer)
    await _try(consumer, delivery.envelopes[:], receipt)
    _EVENTS.labels(delivery.consumer, "done").inc(len(receipt.done))
    _EVENTS.labels(delivery.consumer, "failed").inc(len(receipt.failed))
    senders.sign(receipt)
    return receipt


async def _try(consumer: Consumer, envelopes: Sequence[Envelope], receipt: DeliveryReceipt) -> None:
    try:
        await consumer([event_from(receipt.producer, envelope.event) for envelope in envelopes])
    except Exception as error:
        if isinstance(error, TapeteError) and error.is_passing:
            raise
        if len(envelopes) == 1:
            _log.exception("an event could not be handled", id=envelopes[0].id)
            receipt.failed[envelopes[0].id] = repr(error)[:500]
        elif envelopes:
            await _try(consumer, envelopes[: len(envelopes) // 2], receipt)
            await _try(consumer, envelopes[len(envelopes) // 2 :], receipt)
    else:
        receipt.done.extend(envelope.id for envelope in envelopes)
