"""Reading the journal, pools and tallies."""

import json
from collections.abc import Collection

import sqlalchemy as sa

from tapete_jackpot.schema import journal, pools, tallies
from tapete_jackpot.terms import Terms
from tapete_log.jackpots.pools import Pool
from tapete_log.jackpots.streaks import Tally
from tapete_log.rulings import FIRST_RULINGS, RULINGS
from tapete_runtime.db.statements import Connection, among

LAST_POSITION = sa.select(sa.func.coalesce(sa.func.max(journal.c.position), 0))
RULINGS_KEY = "rulings:2"
_POSITION_AND_RULINGS = sa.select(
    LAST_POSITION.scalar_subquery(), sa.exists().where(journal.c.key == RULINGS_KEY)
)
_KEYS = sa.select(journal.c.key).where(among(journal.c.key, "keys"))
_ALL_POOLS = sa.select(pools.c.record)
_POOLS = sa.select(pools).where(among(pools.c.pool, "names"))
_TALLY = sa.select(tallies.c.record).where(tallies.c.player == sa.bindparam("wanted"))


def arrival_key(table: str) -> str:
    return f"arrival:{table}"


async def position_and_rulings(connection: Connection) -> tuple[int, int]:
    """The journal's last position, and the version of the rulings that applies after it."""
    ((position, is_marked),) = await connection.rows(_POSITION_AND_RULINGS)
    return position, RULINGS if is_marked else FIRST_RULINGS


async def not_arrived(connection: Connection, tables: Collection[str]) -> list[str]:
    arrived = {key for (key,) in await connection.rows(_KEYS, keys=map(arrival_key, tables))}
    return [table for table in tables if arrival_key(table) not in arrived]


async def all_pools(connection: Connection) -> list[Pool]:
    return [Pool.model_validate_json(record) for (record,) in await connection.rows(_ALL_POOLS)]


async def pools_named(connection: Connection, names: Collection[str]) -> list[tuple[Pool, Terms]]:
    """Each with the terms that it last took from settings."""
    rows = await connection.rows(_POOLS, names=names) if names else []
    return [(Pool.model_validate_json(row.record), Terms(*json.loads(row.configured))) for row in rows]


async def tally_of(connection: Connection, player: str) -> Tally:
    record = await connection.value(_TALLY, wanted=player)
    return Tally.model_validate_json(record) if record else Tally(player=player)
