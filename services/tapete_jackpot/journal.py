"""Adding to the journal: one transaction's records, with the pools that they change and the events they cause."""

from collections.abc import Collection
from typing import Any, Self

from tapete.v1 import events_pb2 as events
from tapete_jackpot import schema, store
from tapete_jackpot.terms import BY_SETTINGS, Terms
from tapete_log.jackpots.arrivals import Arrival, Rulings
from tapete_log.jackpots.pools import Pool, PoolEntry, pool_and_seats
from tapete_log.rulings import RULINGS
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection, as_json
from tapete_runtime.events.outbox import Outbox, outbox_rows


class Journal:
    """The records that one transaction adds. Load and save it inside the same `Database.write`."""

    def __init__(self, connection: Connection, position: int, rulings: int) -> None:
        self.rulings = rulings
        self.pools: dict[str, Pool] = {}
        self.entries: list[PoolEntry] = []
        self._connection = connection
        self._configured: dict[str, Terms] = {}
        self._position, self._now = position, now_ms()
        self._rows: list[dict[str, Any]] = []
        self._events: list[dict[str, Any]] = []

    @classmethod
    async def open(cls, connection: Connection) -> Self:
        return cls(connection, *await store.position_and_rulings(connection))

    async def load_pools(self, names: Collection[str]) -> None:
        for pool, terms in await store.pools_named(self._connection, names):
            self.pools[pool.pool], self._configured[pool.pool] = pool, terms

    def mark_new_rulings(self, by: str) -> None:
        if self.rulings < RULINGS:
            self.rulings = RULINGS
            self._append(store.RULINGS_KEY, Rulings(position=0, at=0, version=2, by=by))

    def configure(self, name: str, terms: Terms) -> None:
        """Make a pool, or change it, unless these are the terms that it last took from settings."""
        if self._configured.get(name) != terms:
            self._configured[name] = terms
            pool = self.pools.setdefault(name, Pool(pool=name))
            self.add_entry(pool.set_terms(*terms, BY_SETTINGS, "", self.rulings))

    def add_arrival(self, match: events.MatchEnded) -> None:
        arrival = Arrival(position=0, at=0, table=match.table_id)
        self._append(store.arrival_key(match.table_id), arrival, caused_at=match.ended_ms)

    def add_entry(self, entry: PoolEntry) -> None:
        key = f"pool:{entry.pool}:{entry.seq}"
        self._append(key, entry, moved_at=self._now if entry.moves_coins else None)
        self.entries.append(entry)
        told = {"wallet": entry.moves_coins, "lobby": entry.kind == "award"}
        if consumers := [consumer for consumer, is_told in told.items() if is_told]:
            self._events += outbox_rows(key, events.DomainEvent(pool_moved=_moved(entry)), *consumers)

    async def save(self, outbox: Outbox) -> None:
        connection = self._connection
        await connection.insert(schema.journal, self._rows)
        changed = [
            {
                "pool": name,
                "record": self.pools[name].model_dump_json(),
                "configured": as_json(self._configured[name]),
            }
            for name in {entry.pool for entry in self.entries}
        ]
        await connection.upsert(schema.pools, changed)
        await outbox.put(connection, self._events)

    def _append(
        self,
        key: str,
        record: Arrival | PoolEntry | Rulings,
        *,
        caused_at: int | None = None,
        moved_at: int | None = None,
    ) -> None:
        self._position += 1
        record.position, record.at = self._position, self._now
        times = {"caused_at": caused_at, "moved_at": moved_at}
        self._rows.append(
            {"position": self._position, "key": key, "record": record.model_dump_json(), **times}
        )


def _moved(entry: PoolEntry) -> events.PoolMoved:
    pool, seats = pool_and_seats(entry.pool)
    return events.PoolMoved(
        pool=pool,
        seats=seats,
        seq=entry.seq,
        time_ms=entry.at,
        table_id=entry.table,
        prizes=[
            events.JackpotPrize(player_id=player, amount=coins) for player, coins in entry.prizes.items()
        ],
        funded=entry.funded,
        remainder=entry.remainder,
    )
