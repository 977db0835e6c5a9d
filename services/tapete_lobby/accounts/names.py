"""Display names."""

from collections.abc import Collection

import sqlalchemy as sa

from tapete_lobby.accounts.typed_text import checked_line
from tapete_lobby.storage.schema import players
from tapete_runtime.db.statements import Connection, among

LONGEST_NAME = 32

_NAMES = sa.select(players.c.id, players.c.name).where(among(players.c.id, "ids"), players.c.name != "")


def checked_name(asked: str) -> str:
    return checked_line("display_name", "A display name", asked, LONGEST_NAME)


async def names_of(connection: Connection, player_ids: Collection[str]) -> dict[str, str]:
    return {row.id: row.name for row in await connection.rows(_NAMES, ids=player_ids)}
