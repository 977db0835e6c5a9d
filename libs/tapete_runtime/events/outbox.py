"""Events are stored with the change that causes them, and sent until their consumer says that it has them."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa
import structlog
from prometheus_client import Gauge

from tapete.v1.events_pb2 import Delivery, DeliveryReceipt, DomainEvent
from tapete_runtime.clock import now_ms
from tapete_runtime.db.database import Database
from tapete_runtime.db.schema import outbox
from tapete_runtime.db.statements import AnyRow, Connection, Rows, among
from tapete_runtime.events.alarm import POLL_S, Alarm
from tapete_runtime.events.bus import Bus
from tapete_runtime.events.senders import Senders

MOST_FAILURES = 5
_NEVER = 2**62
_MOST_CLAIMED = 500
_DELIVERY_BYTES = 512 * 1024  # NATS takes 1 MB
_RESEND_MS, _LONGEST_RESEND_MS = 2000, 10_000
_BUSY_POLL_S = 0.5
"""While something may have to be sent again."""
_PAUSE_S = 0.5
"""Between rounds, so that a busy service sends few large deliveries. An idle one sends at once."""

_log = structlog.get_logger()
_PENDING = Gauge("tapete_outbox_events", "Events that a consumer has yet to take.", ["service", "consumer"])
_AGE = Gauge("tapete_outbox_oldest_seconds", "The age of the oldest of them.", ["service", "consumer"])
_PARKED = Gauge("tapete_outbox_parked_events", "Events that failed too often, and are not sent.", ["service"])

_wait = _RESEND_MS * (outbox.c.sends + 1)
_due = sa.select(outbox.c.id).where(outbox.c.due_at <= sa.bindparam("now")).order_by(outbox.c.due_at)
_CLAIM = (
    outbox.update()
    .where(outbox.c.id.in_(_due.limit(_MOST_CLAIMED).with_for_update(skip_locked=True)))
    .values(
        due_at=sa.bindparam("now") + sa.case((_wait < _LONGEST_RESEND_MS, _wait), else_=_LONGEST_RESEND_MS),
        sends=outbox.c.sends + 1,
    )
    .returning(outbox.c.id, outbox.c.consumer, outbox.c.event, outbox.c.created_at)
)
_DELETE = outbox.delete().where(among(outbox.c.id, "ids"))
_gives_up = outbox.c.failures + 1 >= MOST_FAILURES
_FAIL = (
    outbox.update()
    .where(outbox.c.id == sa.bindparam("failed"))
    .values(
        failures=outbox.c.failures + 1,
        parked=_gives_up,
        due_at=sa.case((_gives_up, _NEVER), else_=sa.bindparam("again", type_=sa.BigInteger)),
        error=sa.bindparam("problem"),
    )
)
LATEST_SENDING = sa.select(sa.func.max(outbox.c.due_at) - _LONGEST_RESEND_MS).where(outbox.c.due_at < _NEVER)
"""A time at or after which a waiting event was last sent."""
_MEASURE = sa.select(
    outbox.c.consumer, outbox.c.parked, sa.func.count(), sa.func.min(outbox.c.created_at)
).group_by(outbox.c.consumer, outbox.c.parked)


def outbox_rows(key: str, event: DomainEvent, *consumers: str) -> list[dict[str, Any]]:
    """A row for each consumer. `key` says what happened, such as `ended:TABLE`, and is used once."""
    state = {"created_at": now_ms(), "due_at": 0, "sends": 0, "failures": 0, "parked": False, "error": ""}
    payload = event.SerializeToString()
    return [
        {"id": f"{key}:{consumer}", "consumer": consumer, "event": payload, **state} for consumer in consumers
    ]


class Outbox:
    def __init__(self, db: Database, bus: Bus, senders: Senders) -> None:
        self._db = db
        self._senders = senders
        self._bus = bus
        self._alarm = Alarm(_PAUSE_S, self._poll_s)
        self._busy_until = 0.0
        self._done: set[str] = set()
        self._failed: dict[str, str] = {}
        self._measured: set[str] = set()

    async def put(self, connection: Connection, rows: Rows) -> None:
        """Inside `Database.write`."""
        if rows:
            await connection.insert(outbox, rows)
            connection.after_commit.append(self.wake)

    def wake(self) -> None:
        self._alarm.ring()

    def take_receipt(self, receipt: DeliveryReceipt) -> None:
        if self._senders.is_true_receipt(receipt):
            self._done.update(receipt.done)
            self._failed.update(receipt.failed)

    async def relay(self) -> None:
        """One round: note the receipts, send what is due, and wait for more."""
        done, failed, self._done, self._failed = self._done, self._failed, set(), {}
        async with self._db.write_one() as connection:
            if done:
                await connection.run(_DELETE, ids=done)
            for event, problem in failed.items():
                _log.error("an event failed", service=self._db.service, id=event, problem=problem)
                await connection.run(_FAIL, failed=event, problem=problem, again=now_ms() + 1000)
            claimed = await connection.rows(_CLAIM, now=now_ms()) if self._bus.is_up else []
        if claimed or failed or not self._bus.is_up:
            self._busy_until = time.monotonic() + _LONGEST_RESEND_MS / 1000
        self._measured.update(row.consumer for row in claimed)  # so that a healthy outbox shows as 0
        sent = await asyncio.gather(*map(self._send, self._deliveries(claimed)), return_exceptions=True)
        for error in filter(None, sent):
            raise error
        if len(claimed) < _MOST_CLAIMED:
            await self._alarm.wait()

    async def measure(self) -> None:
        async with self._db.read() as connection:
            rows = await connection.rows(_MEASURE)
        pending = {consumer: (count, oldest) for consumer, parked, count, oldest in rows if not parked}
        self._measured |= pending.keys()
        for consumer in self._measured:
            count, oldest = pending.get(consumer, (0, now_ms()))
            _PENDING.labels(self._db.service, consumer).set(count)
            _AGE.labels(self._db.service, consumer).set(max(0, now_ms() - oldest) / 1000)
        _PARKED.labels(self._db.service).set(sum(count for _, parked, count, _ in rows if parked))

    async def _send(self, delivery: Delivery) -> None:
        self._senders.sign(delivery)
        await self._bus.send(delivery)

    def _poll_s(self) -> float:
        return _BUSY_POLL_S if self._done or self._failed or time.monotonic() < self._busy_until else POLL_S

    def _deliveries(self, claimed: Sequence[AnyRow]) -> Iterator[Delivery]:
        for consumer in {row.consumer for row in claimed}:
            delivery, size = Delivery(producer=self._db.service, consumer=consumer), 0
            for row in sorted(
                (row for row in claimed if row.consumer == consumer), key=lambda row: row.created_at
            ):
                if size + len(row.event) > _DELIVERY_BYTES and size:
                    yield delivery
                    delivery, size = Delivery(producer=self._db.service, consumer=consumer), 0
                delivery.envelopes.add(id=row.id, event=row.event)
                size += len(row.event)
            yield delivery
