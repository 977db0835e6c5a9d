"""Keeping histories, ratings and leaderboards up with the feed, in batches, away from the path that seats players.

Each moves its cursor in the transaction that applies the entries, so it counts each once on any number of replicas.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from tapete_lobby.records import feed, history, leaderboards, public_matches
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import cursors, ratings, standings, value_counts
from tapete_lobby.storage.scopes import PROJECTIONS
from tapete_runtime.db.database import Database
from tapete_runtime.db.statements import Connection

_LEADERBOARDS = "leaderboards"
Recorder = Callable[[Connection, Sequence[feed.Entry]], Awaitable[None]]
_RECORDERS: dict[str, Recorder] = {
    "history": history.record,
    _LEADERBOARDS: leaderboards.record,
    "public_matches": public_matches.record,
}
_CLEARING = -1
_MOST_ENTRIES = 200
_MOST_CLEARED = 2000
_REST_S = 0.02
"""Between the steps of a long catch-up, so that other replicas get their turn to write."""

_BEHIND = sa.select(cursors.c.id).where(cursors.c.position < feed.LAST.scalar_subquery())
_CLEAR = [
    table.delete().where(table.c.id.in_(sa.select(table.c.id).limit(_MOST_CLEARED)))
    for table in (standings, value_counts, ratings)
]


@dataclass
class _Cursor:
    id: str
    position: int
    whole_at: int
    """The position at which its last rebuild is done."""


class Projections:
    def __init__(self, db: Database, **more: Recorder) -> None:
        """`more` are by the id of their cursors."""
        self._db = db
        self._recorders = _RECORDERS | more

    async def catch_up(self) -> None:
        async with self._db.read() as connection:
            is_behind = bool(await connection.rows(_BEHIND))
        while is_behind:
            async with self._db.write([PROJECTIONS]) as connection:
                is_behind = await _step(connection, self._recorders)
            await asyncio.sleep(_REST_S)


async def begin_rebuild(connection: Connection) -> None:
    """Inside a write of the whole store."""
    cursor = _Cursor(_LEADERBOARDS, _CLEARING, await feed.last_position(connection))
    await connection.upsert(cursors, [vars(cursor)])


async def is_rebuilding(connection: Connection) -> bool:
    cursor = await Repository(connection, cursors, _Cursor).get(_LEADERBOARDS)
    return cursor is not None and cursor.position < cursor.whole_at


async def is_catching_up(connection: Connection, cursor: str) -> bool:
    """Whether it is further behind than one step."""
    found = await Repository(connection, cursors, _Cursor).get(cursor)
    return found is None or found.position + _MOST_ENTRIES < await feed.last_position(connection)


async def _step(connection: Connection, recorders: Mapping[str, Recorder]) -> bool:
    """Tells whether there is more to do."""
    repository = Repository(connection, cursors, _Cursor)
    read: dict[int, list[feed.Entry]] = {}
    has_more = False
    for cursor in (await repository.by_id(recorders)).values():
        if cursor.position == _CLEARING:
            cleared = [await connection.run(statement) for statement in _CLEAR]
            cursor.position, has_more = _CLEARING if any(cleared) else 0, True
            continue
        if cursor.position not in read:
            read[cursor.position] = await feed.entries_after(connection, cursor.position, _MOST_ENTRIES)
        entries = read[cursor.position]
        await recorders[cursor.id](connection, entries)
        cursor.position += len(entries)
        has_more |= len(entries) == _MOST_ENTRIES
    await repository.save()
    return has_more
