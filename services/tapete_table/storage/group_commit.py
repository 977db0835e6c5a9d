"""Storing many tables' new entries at once, for the shards whose epochs are still ours."""

from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from tapete_runtime.db.database import Database
from tapete_runtime.db.schema import outbox
from tapete_runtime.db.statements import among, as_json
from tapete_table.storage.schema import entries, matches, shards, unlogged

# One statement, so that a frozen process cannot be left holding its locks. A takeover raises the epoch, which
# waits for these share locks: so the new owner's replay sees all that the old one ever commits.
_POSTGRES = """
WITH held AS (
    SELECT s.id FROM {schema}.shards s
    JOIN json_to_recordset(%s::json) AS claimed(id int, epoch bigint) ON (s.id, s.epoch) = (claimed.id, claimed.epoch)
    ORDER BY s.id FOR SHARE OF s
), appended AS (
    INSERT INTO {schema}.entries (table_id, seq, at, kind, seat, data, deadline, hash, action_id)
    SELECT table_id, seq, at, kind, seat, data, deadline, hash, action_id FROM json_to_recordset(%s::json) AS r(
        shard int, table_id text, seq int, at bigint, kind text, seat int, data text, deadline bigint, hash text,
        action_id text)
    WHERE shard IN (SELECT id FROM held)
), marked AS (
    INSERT INTO {schema}.matches (id, shard, game, secret, opened_at, ended_at, seal, period)
    SELECT id, shard, game, secret, opened_at, ended_at, seal, period
    FROM json_populate_recordset(NULL::{schema}.matches, %s::json)
    WHERE shard IN (SELECT id FROM held)
    ON CONFLICT (id) DO UPDATE SET ended_at = EXCLUDED.ended_at, seal = EXCLUDED.seal
), queued AS (
    INSERT INTO {schema}.unlogged (kind, table_id)
    SELECT kind, table_id FROM json_to_recordset(%s::json) AS r(shard int, kind text, table_id text)
    WHERE shard IN (SELECT id FROM held)
), told AS (
    INSERT INTO {schema}.outbox (id, consumer, event, created_at, due_at, sends, failures, parked, error)
    SELECT id, consumer, event, created_at, 0, 0, 0, false, '' FROM json_to_recordset(%s::json) AS r(
        shard int, id text, consumer text, event bytea, created_at bigint)
    WHERE shard IN (SELECT id FROM held)
)
SELECT id FROM held
"""
_EPOCHS = sa.select(shards.c.id, shards.c.epoch).where(among(shards.c.id, "ids"))


@dataclass
class Group:
    """Every row has its `shard`. A second first entry for a table is a key conflict, and fails the whole group."""

    epochs: dict[int, int] = field(default_factory=dict)
    entries: list[dict[str, Any]] = field(default_factory=list)
    matches: dict[str, dict[str, Any]] = field(default_factory=dict)
    unlogged: list[dict[str, Any]] = field(default_factory=list)
    events: list[dict[str, Any]] = field(default_factory=list)


async def commit(db: Database, group: Group) -> set[int]:
    """Gives the shards whose rows were stored. If it raises, all or none may have been."""
    if db.is_postgres:
        epochs = [{"id": shard, "epoch": epoch} for shard, epoch in group.epochs.items()]
        rows = map(as_json, (epochs, group.entries, [*group.matches.values()], group.unlogged, group.events))
        async with db.read() as connection:
            return {shard for (shard,) in await connection.sql(_POSTGRES.format(schema=db.schema), *rows)}
    async with db.write() as connection:
        stored = await connection.rows(_EPOCHS, ids=group.epochs)
        held = {shard for shard, epoch in stored if group.epochs[shard] == epoch}
        await connection.insert(entries, _of_shards(held, group.entries, entries))
        await connection.upsert(matches, _of_shards(held, list(group.matches.values()), matches))
        await connection.insert(unlogged, _of_shards(held, group.unlogged, unlogged))
        await connection.insert(outbox, _of_shards(held, group.events, outbox))
    return held


def _of_shards(held: set[int], rows: list[dict[str, Any]], table: sa.Table) -> list[dict[str, Any]]:
    return [{name: row[name] for name in table.columns.keys()} for row in rows if row["shard"] in held]  # noqa: SIM118
