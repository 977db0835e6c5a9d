"""After a restore: voiding every live match, since its players have seen cards that its log has forgotten."""

import asyncio

from tapete.v1.table_pb2 import GetLastPeriodRequest, ListLiveTablesRequest, VoidRequest
from tapete.v1.table_pb2_grpc import TableServiceStub
from tapete_rpc.errors import TapeteError
from tapete_runtime.restore_steps import Restore, RestoreSteps

_AT_ONCE = 50


async def _void_live_matches(restore: Restore) -> None:
    live = await _live_tables(restore)
    for start in range(0, len(live), _AT_ONCE):
        some = live[start : start + _AT_ONCE]
        reasons = await asyncio.gather(*(_void(restore, table) for table in some))
        restore.handled.update(some)
        restore.report.voided_matches += reasons.count("")
        restore.report.unreadable_tables += [
            table for table, reason in zip(some, reasons, strict=True) if reason == "TABLE_SET_ASIDE"
        ]
    last_period = await restore.client.call(_stub(restore).GetLastPeriod, GetLastPeriodRequest())
    restore.report.next_period = last_period.number + 1


async def _has_live_matches(restore: Restore) -> bool:
    """The lobby may just have opened a table that it had decided on."""
    return bool(await _live_tables(restore))


async def _live_tables(restore: Restore) -> list[str]:
    """The ids of those not yet dealt with, oldest first."""
    pages = restore.client.pages(_stub(restore).ListLiveTables, ListLiveTablesRequest(page_size=200))
    live = sorted([each async for page in pages for each in page.tables], key=lambda each: each.opened_ms)
    return [each.table_id for each in live if each.table_id not in restore.handled]


async def _void(restore: Restore, table: str) -> str:
    """Gives the reason why it could not be. The house may have played out a match whose last seats were away."""
    try:
        await restore.client.call(_stub(restore).Void, VoidRequest(table_id=table, why=restore.why))
    except TapeteError as error:
        if error.reason not in ("MATCH_OVER", "TABLE_SET_ASIDE"):
            raise
        return error.reason
    return ""


def _stub(restore: Restore) -> TableServiceStub:
    return TableServiceStub(restore.client.channel("table"))


AFTER_RESTORE = RestoreSteps(close=_void_live_matches, has_more=_has_live_matches)
