"""The gauges that are read from the store. Every replica gives the same figures: take their maximum."""

import sqlalchemy as sa
from prometheus_client import Gauge

from tapete_lobby.model.tickets import Stage
from tapete_lobby.storage.schema import bar_changes, tickets, tournaments, unsettled
from tapete_lobby.storage.unit_of_work import UNOPENED, UNSEATED, one_of
from tapete_lobby.tournaments.schema import tournament_steps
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
    Gauge("tapete_unfinished_tournaments", "Tournaments that are open or running."): _count.where(
        tournaments.c.ended_at == 0
    ),
}
_AGES = {
    Gauge("tapete_unsettled_oldest_seconds", "How long ago the oldest unpaid match ended."): sa.select(
        sa.func.min(unsettled.c.ended_at)
    ),
    Gauge(
        "tapete_tournament_step_oldest_seconds",
        "The age of the oldest step of a tournament that the ledger lacks.",
    ): sa.select(sa.func.min(tournament_steps.c.unsent_at)).where(tournament_steps.c.unsent_at.is_not(None)),
}
_ALL = sa.select(*(query.scalar_subquery() for query in (_COUNTS | _AGES).values()))


async def measure(db: Database) -> None:
    async with db.read() as connection:
        (values,) = await connection.rows(_ALL)
    for gauge, value in zip(_COUNTS | _AGES, values, strict=True):
        gauge.set(value if gauge in _COUNTS else max(0, now_ms() - (value or now_ms())) / 1000)
