"""The people with whom a player has lately sat at a table, whom they can ask to be friends without a code."""

import sqlalchemy as sa

from tapete.v1.friends_pb2 import RecentOpponent
from tapete_lobby.accounts.blocking import blocked_by
from tapete_lobby.records.history import NEWEST, matches_before
from tapete_lobby.storage.schema import players
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.db.statements import among

RECENT_MATCHES = 50

_DELETED = sa.select(players.c.id).where(among(players.c.id, "ids"), players.c.deleted)


async def recent_opponents(uow: UnitOfWork, player: str) -> dict[str, RecentOpponent]:
    """Those who have blocked the player are among them, since to leave them out would tell of the block."""
    found: dict[str, RecentOpponent] = {}
    for match in await matches_before(uow.connection, player, *NEWEST, RECENT_MATCHES):
        for other in match.player_ids:
            if other not in found:
                found[other] = RecentOpponent(player_id=other, game=match.game, ended_ms=match.ended_ms)
    deleted = [row.id for row in await uow.connection.rows(_DELETED, ids=found)]
    for left_out in ("", player, *deleted, *await blocked_by(uow, player)):  # a bot's id is empty
        found.pop(left_out, None)
    return found
