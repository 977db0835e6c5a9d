"""Reading who is whose friend."""

import sqlalchemy as sa

from tapete.v1.friends_pb2 import FRIEND_STATE_FRIEND, FRIEND_STATE_UNSPECIFIED, FriendState
from tapete_lobby.friends.schema import friendships
from tapete_runtime.db.statements import Connection

_LIST = sa.select(friendships.c.other, friendships.c.state).where(
    friendships.c.player == sa.bindparam("player"), friendships.c.state != FRIEND_STATE_UNSPECIFIED
)
_STATE = _LIST.where(friendships.c.other == sa.bindparam("other"))


async def are_friends(connection: Connection, one: str, other: str) -> bool:
    """It stays so for as long as a write holds both players' scopes."""
    row = await connection.row(_STATE, player=one, other=other)
    return row is not None and bool(row.state == FRIEND_STATE_FRIEND)


async def list_of(connection: Connection, player: str) -> dict[str, FriendState.ValueType]:
    """Their friends and open requests, by the other player's id."""
    return {row.other: row.state for row in await connection.rows(_LIST, player=player)}
