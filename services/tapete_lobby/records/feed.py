"""The feed: each ended match, settlement and award once, at a gapless position in commit order."""

from collections.abc import Collection, Iterator, Sequence

import sqlalchemy as sa
from grpc import StatusCode

from tapete.v1.events_pb2 import END_KIND_ABORTED, DomainEvent, MatchEnded
from tapete.v1.records_pb2 import FeedEntry
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.schema import feed, unsettled
from tapete_log.jackpots.pools import pool_for_seats
from tapete_rpc.errors import TapeteError
from tapete_runtime.db.statements import Connection, among

_KNOWN = sa.select(feed.c.key).where(among(feed.c.key, "keys"))
_EVENT = sa.select(feed.c.event).where(feed.c.key == sa.bindparam("key"))
LAST = sa.select(sa.func.coalesce(sa.func.max(feed.c.position), 0))
_AFTER = (
    sa.select(feed.c.position, feed.c.event)
    .where(feed.c.position > sa.bindparam("after"))
    .order_by(feed.c.position)
    .limit(sa.bindparam("most"))
)
_ENDS_BEFORE = (
    sa.select(feed.c.position, feed.c.event)
    .where(feed.c.position < sa.bindparam("before"), sa.func.substr(feed.c.key, 1, 6) == "ended:")
    .order_by(feed.c.position.desc())
    .limit(sa.bindparam("most"))
)
_UNDER_KEYS = sa.select(feed.c.event).where(among(feed.c.key, "keys")).order_by(feed.c.position)

Entry = tuple[int, DomainEvent]


async def append(connection: Connection, events: Sequence[DomainEvent]) -> list[DomainEvent]:
    """Inside a write that has the feed's scope. Gives the entries that are new."""
    entries = {key: entry for event in events for key, entry in _entries(event)}
    for row in await connection.rows(_KNOWN, keys=entries) if entries else ():
        del entries[row.key]
    if not entries:
        return []
    rows = [
        {"position": position, "key": key, "event": entry.SerializeToString()}
        for position, (key, entry) in enumerate(entries.items(), await last_position(connection) + 1)
    ]
    await connection.insert(feed, rows)
    await _note_unsettled(connection, list(entries.values()))
    return list(entries.values())


async def last_position(connection: Connection) -> int:
    return int(await connection.value(LAST))


async def check_position(connection: Connection, position: int) -> None:
    """A reader who is ahead would miss entries in silence, as after the store has been restored."""
    last = await last_position(connection)
    if not 0 <= position <= last:
        sentence = f"The feed's positions run from 0 to {last}."
        raise TapeteError(StatusCode.OUT_OF_RANGE, "UNKNOWN_POSITION", sentence, metadata={"last": last})


async def entries_after(connection: Connection, position: int, most: int) -> list[Entry]:
    rows = await connection.rows(_AFTER, after=position, most=most)
    return [(row.position, stored_event(row.event)) for row in rows]


async def ended_match(connection: Connection, table_id: str) -> MatchEnded | None:
    event = await connection.value(_EVENT, key=f"ended:{table_id}")
    return DomainEvent.FromString(event).match_ended if event else None


async def ends_before(connection: Connection, position: int, most: int) -> list[Entry]:
    rows = await connection.rows(_ENDS_BEFORE, before=position, most=most)
    return [(row.position, stored_event(row.event)) for row in rows]


async def paid_matches(connection: Connection, table_ids: Collection[str]) -> dict[str, MatchEnded]:
    """Those that have ended, each with only the forfeits that the wallet has paid."""
    keys = [f"{kind}:{table}" for table in table_ids for kind in ("ended", "settled")]
    matches = {}
    for row in await connection.rows(_UNDER_KEYS, keys=keys):
        event = stored_event(row.event)
        for seat in event.match_ended.seats:
            seat.forfeit = 0
        match = event.match_settled.match if event.HasField("match_settled") else event.match_ended
        matches[match.table_id] = match
    return matches


def shown_entry(position: int, event: DomainEvent) -> FeedEntry:
    if event.HasField("match_ended"):
        return FeedEntry(position=position, match_ended=event.match_ended)
    if event.HasField("match_settled"):
        return FeedEntry(position=position, match_settled=event.match_settled)
    return FeedEntry(position=position, award=event.pool_moved)


def stored_event(stored: bytes) -> DomainEvent:
    """An entry as it is to be shown and counted.

    A wallet of 0.1.0 pays no forfeit, yet its settlement repeats those that a newer table worked out. They are
    dropped here, on reading, since a lobby of 0.1.0 may have stored the entry.
    """
    event = DomainEvent.FromString(stored)
    if not event.match_settled.forfeits_paid:
        for seat in event.match_settled.match.seats:
            seat.forfeit = 0
    return event


def _entries(event: DomainEvent) -> Iterator[tuple[str, DomainEvent]]:
    """A settlement tells of its match's end too, so the end always comes first in the feed."""
    kind = event.WhichOneof("kind")
    if kind == "pool_moved" and event.pool_moved.prizes:
        moved = event.pool_moved
        yield f"award:{pool_for_seats(moved.pool, moved.seats)}:{moved.seq}", event
    elif kind in ("match_ended", "match_settled"):
        match = event.match_ended if kind == "match_ended" else event.match_settled.match
        if match.kind != END_KIND_ABORTED:
            yield f"ended:{match.table_id}", DomainEvent(match_ended=match)
            if kind == "match_settled":
                yield f"settled:{match.table_id}", event


async def _note_unsettled(connection: Connection, entries: list[DomainEvent]) -> None:
    staked = [entry.match_ended for entry in entries if entry.match_ended.stake]
    await connection.insert(unsettled, [{"id": each.table_id, "ended_at": each.ended_ms} for each in staked])
    if settled := [each.match_settled.match.table_id for each in entries if each.HasField("match_settled")]:
        await connection.run(deleting(unsettled), ids=settled)
