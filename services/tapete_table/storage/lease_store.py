"""Replicas and shards in SQL. Leases run by the database's clock, so replicas' clocks need not agree."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from tapete_runtime.db.database import Database
from tapete_runtime.db.statements import Connection, among
from tapete_table.shards import ShardLease
from tapete_table.storage.schema import replicas, shards

LEASE_MS = 3000
_FORGOTTEN_MS = 60_000
_SHARDS = sa.select(shards).order_by(shards.c.id)
_CLAIM = (
    shards.update()
    .where(among(shards.c.id, "ids"))
    .values(owner=sa.bindparam("me"), epoch=shards.c.epoch + 1)
    .returning(shards.c.id, shards.c.epoch)
)
_RELEASE = (
    shards.update().where(among(shards.c.id, "ids"), shards.c.owner == sa.bindparam("me")).values(owner="")
)


class ShardOwner(NamedTuple):
    epoch: int
    owner: str


@dataclass(frozen=True)
class ClusterState:
    owners: list[ShardOwner]
    """By shard."""
    live: dict[str, str]
    """The address of each replica whose lease runs."""
    expired: frozenset[str]


class LeaseStore:
    def __init__(self, db: Database, me: str, address: str) -> None:
        self.db = db
        self._me = me
        self._address = address
        self._now: sa.ColumnClause[int] = sa.literal_column(
            "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
            if db.is_postgres
            else "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)"
        )
        insert = (postgresql.insert if db.is_postgres else sqlite.insert)(replicas)
        self._renew = insert.values(
            id=me, address=address, expires_at=self._now + LEASE_MS
        ).on_conflict_do_update(index_elements=["id"], set_={"expires_at": self._now + LEASE_MS})
        # A lease that would run too long was last renewed before the database's clock was set back.
        is_live = (replicas.c.expires_at - self._now).between(1, 2 * LEASE_MS)
        self._replicas = sa.select(replicas.c.id, replicas.c.address, is_live.label("live"))

    async def forget_the_dead(self) -> None:
        """Whoever had our address, or our SQLite file, is gone: there is no need to wait for its lease."""
        is_dead = sa.or_(
            replicas.c.address == self._address, replicas.c.expires_at < self._now - _FORGOTTEN_MS
        )
        async with self.db.write() as connection:
            await connection.run(replicas.delete().where(is_dead if self.db.is_postgres else sa.true()))

    async def renew(self) -> None:
        async with self.db.write_one() as connection:
            await connection.run(self._renew)

    async def end_lease_of(self, replica: str, unrenewed_for: float) -> bool:
        """Unless it was renewed in those last seconds. Tells whether this did it. A live replica just renews it."""
        left = replicas.c.expires_at - self._now
        ending = replicas.update().where(
            replicas.c.id == replica, left.between(1, LEASE_MS - round(unrenewed_for * 1000))
        )
        async with self.db.write_one() as connection:
            return bool(await connection.run(ending.values(expires_at=self._now)))

    async def cluster_state(self, connection: Connection) -> ClusterState:
        owners = [ShardOwner(row.epoch, row.owner) for row in await connection.rows(_SHARDS)]
        known = await connection.rows(self._replicas)
        live = {row.id: row.address for row in known if row.live}
        return ClusterState(owners, live, frozenset(row.id for row in known if not row.live))

    async def claim(self, connection: Connection, chosen: Collection[int]) -> list[ShardLease]:
        """Raising an epoch waits for every commit under the old one."""
        await connection.rows(
            _SHARDS.where(shards.c.id.in_(chosen)).with_for_update()
        )  # in the commits' order
        return [
            ShardLease(row.id, row.epoch) for row in await connection.rows(_CLAIM, ids=chosen, me=self._me)
        ]

    async def release(self, chosen: Collection[int]) -> None:
        async with self.db.write() as connection:
            await connection.run(_RELEASE, ids=chosen, me=self._me)

    async def resign(self) -> None:
        """Every shard that names this replica is free from now."""
        async with self.db.write() as connection:
            await connection.run(replicas.delete().where(replicas.c.id == self._me))
