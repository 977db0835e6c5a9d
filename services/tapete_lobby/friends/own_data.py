"""A player's own friends and requests, for the download of their data."""

from typing import Any

import sqlalchemy as sa

from tapete.v1 import friends_pb2 as pb
from tapete_lobby.friends.codes import code_of
from tapete_lobby.friends.presence import statuses_of
from tapete_lobby.friends.schema import friendships
from tapete_runtime.db.statements import Connection

_LISTS = {
    "friends": pb.FRIEND_STATE_FRIEND,
    "requests_sent": pb.FRIEND_STATE_REQUEST_SENT,
    "requests_received": pb.FRIEND_STATE_REQUEST_RECEIVED,
}
_OWN = (
    sa.select(friendships).where(friendships.c.player == sa.bindparam("player")).order_by(friendships.c.other)
)


async def own_data(connection: Connection, player: str) -> dict[str, Any]:
    """Only the player's side of each pair, so it does not tell who has blocked them."""
    rows = await connection.rows(_OWN, player=player)
    return {
        "friend_code": await code_of(connection, player),
        "presence_hidden": (await statuses_of(connection, [player]))[player].hidden,
        **{
            name: [{"player_id": row.other, "since_ms": row.since} for row in rows if row.state == state]
            for name, state in _LISTS.items()
        },
    }
