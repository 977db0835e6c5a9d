"""The jackpot service's metrics."""

import sqlalchemy as sa
from prometheus_client import Counter, Gauge

from tapete_jackpot import store
from tapete_jackpot.schema import waiting
from tapete_jackpot.terms import id_of
from tapete_runtime.db.database import Database

AWARDS = Counter("tapete_jackpots_won", "Jackpots awarded.", ["game"])
AWARDED = Counter("tapete_jackpot_prize_coins", "The coins of their prizes.", ["game"])
_POOL = Gauge("tapete_pool_coins", "What a winner would take now.", ["game", "stake", "seats"])
_RESERVE = Gauge(
    "tapete_pool_reserve_coins", "What has overflowed a pool's ceiling.", ["game", "stake", "seats"]
)
_WAITING = Gauge(
    "tapete_jackpot_waiting_results", "Results that wait for a player's earlier match to be settled."
)

_COUNT_WAITING = sa.select(sa.func.count()).select_from(waiting)


async def measure(db: Database) -> None:
    async with db.read() as connection:
        pools = await store.all_pools(connection)
        _WAITING.set(await connection.value(_COUNT_WAITING))
    for pool in pools:
        game, stake, seats = id_of(pool.pool)
        _POOL.labels(game, stake, seats or "").set(pool.amount)
        _RESERVE.labels(game, stake, seats or "").set(pool.reserve)
