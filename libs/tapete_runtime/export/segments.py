"""The digests of a ledger's or a journal's new records, which the table service puts in the public log."""

from bisect import bisect_left
from itertools import groupby

import sqlalchemy as sa

from tapete.v1.operations_pb2 import ListSegmentsResponse
from tapete_log.export_format import Digest
from tapete_runtime.db.paging import Paged
from tapete_runtime.db.schema import periods
from tapete_runtime.limits.slicing import Pacer
from tapete_runtime.service import ServiceRuntime

_CUTS = sa.select(periods.c.position).order_by(periods.c.number)


async def segments_after(runtime: ServiceRuntime, after: int) -> ListSegmentsResponse:
    """A page of records, as one segment for each period that they are of.

    The cuts are read second. The service has one writer, so any cut below one of these records is then seen.
    """
    listed = ListSegmentsResponse()
    if not (runtime.records_after and (records := await runtime.records_after(after))):
        return listed
    async with runtime.db.read() as connection:
        cuts = [row.position for row in await connection.rows(_CUTS)]
    pacer = Pacer()
    for period, own in groupby(records, lambda record: 1 + bisect_left(cuts, record["position"])):
        digest = Digest()
        for record in own:
            digest.add(record)
            if pacer.is_due:
                await pacer.rest()
        listed.segments.add(period=period, position=record["position"], digest=digest.hex())
    listed.more = len(records) == Paged.size
    return listed
