"""The operator's announcements. Each is one row, until a player comes and their inbox takes it."""

from collections.abc import Sequence

import sqlalchemy as sa
from grpc import StatusCode

from tapete.v1.notifications_pb2 import Announcement
from tapete_lobby.errors import not_found, refused
from tapete_lobby.notifications.inboxes import announcement_in
from tapete_lobby.notifications.schema import announcements
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import TapeteError
from tapete_runtime.clock import now_ms
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.db.statements import AnyRow, Connection

MOST_LIVE = 10

_has_id = announcements.c.id == sa.bindparam("key")
_BY_ID = sa.select(announcements).where(_has_id)
_LIVE = sa.select(announcements).where(announcements.c.expires_at > sa.bindparam("now"))
_LAST = sa.select(sa.func.coalesce(sa.func.max(announcements.c.number), 0))
_END = announcements.update().where(_has_id).values(expires_at=sa.bindparam("now"))


async def live(connection: Connection) -> Sequence[AnyRow]:
    """Oldest first."""
    return sorted(await connection.rows(_LIVE, now=now_ms()), key=lambda row: row.number)


async def announce(uow: UnitOfWork, key: str, text: str, lasts_ms: int, who: str, why: str) -> Announcement:
    """In a write with the whole store. A number is never below the time, so it still rises once old rows are gone."""
    connection = uow.connection
    if known := await connection.row(_BY_ID, key=key):
        if (known.text, known.lasts_ms) != (text, lasts_ms):
            sentence = f"The key {key} was used for another announcement."
            raise TapeteError(StatusCode.ALREADY_EXISTS, "KEY_REUSED", sentence)
        return announcement_in(known)
    if len(await live(connection)) >= MOST_LIVE:
        sentence = f"There can be {MOST_LIVE} announcements at once. Withdraw one first."
        raise refused("TOO_MANY_ANNOUNCEMENTS", sentence, limit=MOST_LIVE)
    number, expires_at = max(await connection.value(_LAST) + 1, uow.now), uow.now + lasts_ms
    times = {"created_at": uow.now, "lasts_ms": lasts_ms, "expires_at": expires_at}
    await connection.insert(announcements, [{"id": key, "number": number, "text": text, **times}])
    await record_change(connection, who, f"announce: {text}", key, why)
    return Announcement(id=key, text=text, expires_ms=expires_at)


async def withdraw(uow: UnitOfWork, key: str, who: str, why: str) -> None:
    """In a write with the whole store."""
    if (known := await uow.connection.row(_BY_ID, key=key)) is None:
        raise not_found("UNKNOWN_ANNOUNCEMENT", "There is no such announcement.")
    if known.expires_at > uow.now:
        await uow.connection.run(_END, key=key, now=uow.now)
        await record_change(uow.connection, who, "withdraw announcement", key, why)
