"""The gauges that are read from the store. Every replica gives the same figures: take their maximum."""

import sqlalchemy as sa
from prometheus_client import Gauge

from tapete_lobby.model.tickets import Stage
from tapete_lobby.storage.schema import bar_changes, tickets, unsettled
from tapete_lobby.storage.unit_of_work import UNOPENED, UNSEATED, one_of
from tapete_runtime.clock import now_ms
from tapete_runtime.db.database import Database

_count = sa.select(sa.func.count())
_COUNTS = {
    Gauge("tapete_waiting_tickets", "Tickets that are not yet seated."): _count.where(UNSEATED),
    Gauge("tapete_seated_tickets", "Tickets at a match in play."): _count.where(
        one_of(tickets.c.stage, Stage.SEATED)
    ),
    Gauge("tapete_opening_tables", "Tables decided, and not yet opened or aborted."): _count.where(UNOPENED),
    Gauge("tapete_unsettled_matches", "Staked matches ended, and not yet paid."): _count.select_from(
        unsettled
    ),
    Gauge(
        "tapete_pending_bars", "Suspensions, reinstatements and deletions that have yet to reach the wallet."
    ): _count.select_from(bar_changes),
}
_OLDEST = Gauge("tapete_unsettled_oldest_seconds", "How long ago the oldest unpaid match ended.")
_ALL = sa.select(
    sa.select(sa.func.min(unsettled.c.ended_at)).scalar_subquery(),
    *(count.scalar_subquery() for count in _COUNTS.values()),
)


async def measure(db: Database) -> None:
    async with db.read() as connection:
        ((oldest, *counts),) = await connection.rows(_ALL)
    for gauge, count in zip(_COUNTS, counts, strict=True):
        gauge.set(count)
    _OLDEST.set(0 if oldest is None else max(0, now_ms() - oldest) / 1000)
