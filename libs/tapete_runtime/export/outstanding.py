"""What a service has under way that the periods after a given one will show."""

import sqlalchemy as sa

from tapete.v1.operations_pb2 import GetOutstandingResponse
from tapete_runtime.db.schema import outbox
from tapete_runtime.export.periods import period_numbered
from tapete_runtime.service import ServiceRuntime

_UNDELIVERED = sa.select(outbox.c.id).where(outbox.c.created_at <= sa.bindparam("cut")).limit(1)


async def outstanding(runtime: ServiceRuntime, after_period: int) -> GetOutstandingResponse:
    """An event from after the cut needs no mention, since the record that caused it is among the causes."""
    found = GetOutstandingResponse()
    async with runtime.db.read() as connection:
        if period := await period_numbered(connection, after_period):
            found.undelivered_events = bool(await connection.rows(_UNDELIVERED, cut=period.cut_at))
        if runtime.oldest_cause:
            found.oldest_cause_ms = (
                await runtime.oldest_cause(connection, period.position if period else 0) or 0
            )
    return found
