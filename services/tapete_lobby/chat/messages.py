"""Stored chat messages."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from tapete.v1.chat_pb2 import ChatMessage
from tapete_lobby.chat import mutes
from tapete_lobby.chat.schema import chat_messages
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.db.statements import AnyRow, Connection

MOST_READ = 100

_at_table = chat_messages.c.table_id == sa.bindparam("table")
_by_player = chat_messages.c.player == sa.bindparam("player")
_NEWEST = (
    sa.select(chat_messages)
    .where(_at_table, chat_messages.c.position > sa.bindparam("after"))
    .order_by(chat_messages.c.position.desc())
    .limit(MOST_READ)
)
_NEWEST_BY_PLAYER = _NEWEST.where(_by_player)
_BY_REQUEST = sa.select(chat_messages).where(
    _by_player, _at_table, chat_messages.c.request == sa.bindparam("request")
)
_place = (chat_messages.c.table_id, chat_messages.c.position)
_OWN = (
    sa.select(chat_messages)
    .where(_by_player, chat_messages.c.table_id >= sa.bindparam("table"))
    .where(sa.tuple_(*_place) > sa.tuple_(sa.bindparam("table"), sa.bindparam("after", type_=sa.BigInteger)))
    .order_by(*_place)
    .limit(sa.bindparam("most"))
)
_ERASE = chat_messages.delete().where(_by_player)


def message_in(row: AnyRow) -> ChatMessage:
    kind = {"text": row.text} if row.text else {"phrase": row.phrase}
    return ChatMessage(position=row.position, sent_ms=row.sent_at, player_id=row.player, **kind)


def columns_of(message: ChatMessage) -> dict[str, Any]:
    return {
        "position": message.position,
        "sent_at": message.sent_ms,
        "player": message.player_id,
        "phrase": message.phrase,
        "text": message.text,
    }


async def newest(connection: Connection, table_id: str, after: int = 0) -> list[ChatMessage]:
    """The last `MOST_READ` of a table's messages after a position, oldest first."""
    return _oldest_first(await connection.rows(_NEWEST, table=table_id, after=after))


async def newest_by(connection: Connection, table_id: str, player: str) -> list[ChatMessage]:
    return _oldest_first(await connection.rows(_NEWEST_BY_PLAYER, table=table_id, after=0, player=player))


async def sent_as(connection: Connection, table_id: str, player: str, request: str) -> ChatMessage | None:
    row = await connection.row(_BY_REQUEST, table=table_id, player=player, request=request)
    return message_in(row) if row else None


async def erase(uow: UnitOfWork, player: str) -> None:
    await uow.connection.run(_ERASE, player=player)
    await mutes.erase(uow, player)


async def said_by(connection: Connection, player: str, after: AnyRow | None, most: int) -> Sequence[AnyRow]:
    """A page of the player's own messages, table by table."""
    table, position = (after.table_id, after.position) if after else ("", 0)
    return await connection.rows(_OWN, player=player, table=table, after=position, most=most)


def _oldest_first(rows: Sequence[AnyRow]) -> list[ChatMessage]:
    return [message_in(row) for row in reversed(rows)]
