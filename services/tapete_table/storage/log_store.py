"""Reading logs, and the rows that entries are stored as."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from tapete_log import entries as kinds
from tapete_log.entries import Entry
from tapete_log.replay import logged_opening
from tapete_runtime.db.database import Database
from tapete_runtime.db.statements import AnyRow, among, as_json
from tapete_table import errors
from tapete_table.storage.schema import entries, matches, pruning

_HOLDS_JSON = kinds.LAST | {kinds.OPEN}

_is_pruned = matches.c.period.between(1, sa.select(pruning.c.through).scalar_subquery())
_pruned_in = sa.case((_is_pruned, matches.c.period), else_=0).label("pruned_in")
_MATCHES = sa.select(matches, _pruned_in).where(among(matches.c.id, "ids"))
_LIVE = sa.select(matches.c.id).where(matches.c.ended_at == 0, among(matches.c.shard, "shards"))
_ENTRIES = (
    sa.select(entries).where(among(entries.c.table_id, "ids")).order_by(entries.c.table_id, entries.c.seq)
)
_BULK_PAGE, PAGE = 1000, 200
"""The most entries that are read at once: of many logs, and of one."""
_FIRST_PAGE = _ENTRIES.limit(_BULK_PAGE)
_ENTRIES_AFTER = (
    sa.select(entries)
    .where(entries.c.table_id == sa.bindparam("table"), entries.c.seq > sa.bindparam("after"))
    .order_by(entries.c.seq)
    .limit(PAGE)
)
_FIRST_ENTRIES = _ENTRIES.where(entries.c.seq == 1)
_FIRST_KINDS = _FIRST_ENTRIES.with_only_columns(entries.c.table_id, entries.c.kind)
_LEAVINGS = _ENTRIES.where(entries.c.kind == kinds.LEFT).with_only_columns(entries.c.table_id, entries.c.seat)
_MOST_BEFORE_START = 32
"""The opening, each seat's `ready`, one seat's leaving, and the void. Only a room has more, and it has no dodging."""
_EARLY_VOIDS = _ENTRIES.where(
    entries.c.seq <= _MOST_BEFORE_START, entries.c.kind == kinds.VOID
).with_only_columns(entries.c.table_id)
_ENDS = _MATCHES.with_only_columns(matches.c.id, matches.c.ended_at)
LATEST_TIMES = (
    sa.select(sa.func.max(matches.c.ended_at)),
    sa.select(sa.func.max(entries.c.at)).where(
        entries.c.table_id.in_(sa.select(matches.c.id).where(matches.c.ended_at == 0))
    ),
)


@dataclass
class StoredLog:
    table: str
    secret: bytes
    seal: str
    """As JSON; empty while the match is in play."""
    pruned_in: int = 0
    """The period whose export has the log, if it was pruned before it was looked up."""
    entries: list[Entry] = field(default_factory=list)
    actions: dict[tuple[int, str], int] = field(default_factory=dict)
    """The seq of each action that had an id, by its seat and that id."""

    def add(self, row: AnyRow) -> None:
        entry = _entry(row)
        self.entries.append(entry)
        if action_id := row[-1]:
            self.actions[entry.seat, action_id] = entry.seq


def entry_row(table: str, entry: Entry, action_id: str) -> dict[str, Any]:
    seq, at, kind, seat, data, deadline, digest = entry
    return {
        "table_id": table,
        "seq": seq,
        "at": at,
        "kind": kind,
        "seat": seat,
        "data": as_json(data) if kind in _HOLDS_JSON else data,
        "deadline": deadline,
        "hash": digest,
        "action_id": action_id,
    }


def _entry(row: AnyRow) -> Entry:
    _, seq, at, kind, seat, data, deadline, digest, _ = row
    try:
        return Entry(seq, at, kind, seat, json.loads(data) if kind in _HOLDS_JSON else data, deadline, digest)
    except ValueError:  # damaged: its replay says so, and its neighbours still load
        return Entry(seq, at, kind, seat, data, deadline, digest)


def _add_page(stored: StoredLog, rows: Sequence[AnyRow]) -> bool:
    for row in rows:
        stored.add(row)
    return len(rows) == PAGE


class LogStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def logs(self, tables: Collection[str]) -> list[StoredLog]:
        """In the order given, less those that are unknown. One that is pruned has only its first entries."""
        found = await self._without_entries(tables)
        unread = list(found)
        while unread:
            async with self._db.read() as connection:
                rows = await connection.rows(_FIRST_PAGE, ids=unread)
            for row in rows:
                found[row[0]].add(row)
            if len(rows) < _BULK_PAGE:
                break
            cut_short = found[rows[-1][0]]
            while _add_page(cut_short, await self._rows_after(cut_short.table, cut_short.entries[-1].seq)):
                pass
            unread = [table for table in unread if table > cut_short.table]
        return [found[table] for table in tables if table in found]

    async def head(self, table: str) -> StoredLog | None:
        """A log with only its first entry, which says who may see the rest."""
        stored = (await self._without_entries([table])).get(table)
        if stored:
            stored.entries += (await self.first_entries([table])).values()
        return stored

    async def read_on(self, stored: StoredLog) -> bool:
        """Add a page of entries to a log that has some. Tells whether there may be more.

        Raises `LOG_PRUNED` if the rest has been pruned meanwhile.
        """
        return _add_page(stored, await self._unpruned_after(stored.table, stored.entries[-1].seq))

    async def entries_after(self, table: str, seq: int) -> list[Entry]:
        """A page of them. Raises as `read_on` does."""
        return list(map(_entry, await self._unpruned_after(table, seq)))

    async def live_in(self, shards: Collection[int]) -> list[str]:
        async with self._db.read() as connection:
            return [row.id for row in await connection.rows(_LIVE, shards=shards)]

    async def live_page(self, after: str, count: int) -> Sequence[AnyRow]:
        live = sa.select(matches.c.id, matches.c.game, matches.c.opened_at).where(matches.c.ended_at == 0)
        async with self._db.read() as connection:
            return await connection.rows(live.where(matches.c.id > after).order_by(matches.c.id).limit(count))

    async def first_kinds(self, tables: Collection[str]) -> dict[str, str]:
        """Whether each known table was opened or aborted."""
        async with self._db.read() as connection:
            return {row.table_id: row.kind for row in await connection.rows(_FIRST_KINDS, ids=tables)}

    async def first_entries(self, tables: Collection[str]) -> dict[str, Entry]:
        async with self._db.read() as connection:
            return {row.table_id: _entry(row) for row in await connection.rows(_FIRST_ENTRIES, ids=tables)}

    async def have_ended(self, tables: Collection[str]) -> dict[str, bool]:
        """For each known table."""
        async with self._db.read() as connection:
            return {row.id: bool(row.ended_at) for row in await connection.rows(_ENDS, ids=tables)}

    async def voided_early(self, tables: Collection[str]) -> list[StoredLog]:
        """The logs of those that were voided soon enough to have been dodged."""
        async with self._db.read() as connection:
            voided = await connection.rows(_EARLY_VOIDS, ids=tables) if tables else []
        return await self.logs([row.table_id for row in voided]) if voided else []

    async def leavers(self, tables: Collection[str]) -> list[tuple[str, str]]:
        """Each table and player who has left it."""
        async with self._db.read() as connection:
            left = await connection.rows(_LEAVINGS, ids=tables) if tables else []
        firsts = await self.first_entries({row.table_id for row in left}) if left else {}
        openings = {table: logged_opening(first) for table, first in firsts.items()}
        return [(row.table_id, openings[row.table_id].seats[row.seat].player) for row in left]

    async def _without_entries(self, tables: Collection[str]) -> dict[str, StoredLog]:
        async with self._db.read() as connection:
            rows = await connection.rows(_MATCHES, ids=tables)
        return {row.id: StoredLog(row.id, row.secret, row.seal, row.pruned_in) for row in rows}

    async def _unpruned_after(self, table: str, seq: int) -> Sequence[AnyRow]:
        """Pruning is ordered before it deletes, so a log that it has cut short is always found to be pruned."""
        rows = await self._rows_after(table, seq)
        if len(rows) < PAGE and not (rows and rows[-1].kind in kinds.LAST):
            stored = (await self._without_entries([table]))[table]
            if stored.pruned_in:
                raise errors.log_pruned(stored.pruned_in)
        return rows

    async def _rows_after(self, table: str, seq: int) -> Sequence[AnyRow]:
        async with self._db.read() as connection:
            return await connection.rows(_ENTRIES_AFTER, table=table, after=seq)
