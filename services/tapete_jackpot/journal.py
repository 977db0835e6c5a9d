"""Adding to the journal: one transaction's records, with the pools that they change and the events they cause."""

from collections.abc import Collection
from typing import Any, Self

from tapete.v1 import events_pb2 as events
from tapete_jackpot import schema, store
from tapete_jackpot.terms import BY_SETTINGS, Terms
from tapete_log.jackpots.arrivals import Arrival
from tapete_log.jackpots.pools import Pool, PoolEntry
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection, as_json
from tapete_runtime.events.outbox import Outbox, outbox_rows


class Journal:
    """The records that one transaction adds. Load and save it inside the same `Database.write`."""

    def __init__(self, position: int, pools: Collection[tuple[Pool, Terms]]) -> None:
        self.pools = {pool.pool: pool for pool, _ in pools}
        self.entries: list[PoolEntry] = []
        self._configured = {pool.pool: terms for pool, terms in pools}
        self._position, self._now = position, now_ms()
        self._rows: list[dict[str, Any]] = []
        self._events: list[dict[str, Any]] = []

    @classmethod
    async def load(cls, connection: Connection, pools: Collection[str]) -> Self:
        return cls(await connection.value(store.LAST_POSITION), await store.pools_named(connection, pools))

    def configure(self, name: str, terms: Terms) -> None:
        """Make a pool, or change it, unless these are the terms that it last took from settings."""
        if self._configured.get(name) != terms:
            self._configured[name] = terms
            self.add_entry(self.pools.setdefault(name, Pool(pool=name)).set_terms(*terms, BY_SETTINGS, ""))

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

    async def save(self, connection: Connection, outbox: Outbox) -> None:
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
        record: Arrival | PoolEntry,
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
    return events.PoolMoved(
        pool=entry.pool,
        seq=entry.seq,
        time_ms=entry.at,
        table_id=entry.table,
        prizes=[
            events.JackpotPrize(player_id=player, amount=coins) for player, coins in entry.prizes.items()
        ],
        funded=entry.funded,
        remainder=entry.remainder,
    )
