"""Whom each player will not be seated with."""

import sqlalchemy as sa

from tapete_lobby.players import known
from tapete_lobby.refusals import refused
from tapete_lobby.store import Sheet
from tapete_lobby.tables import blocks
from tapete_rpc.errors import invalid

MOST_BLOCKS = 500

_own = blocks.c.player == sa.bindparam("player")
_LIST = sa.select(blocks.c.other).where(_own)
_REMOVE_ALL = blocks.delete().where(_own)
_REMOVE = _REMOVE_ALL.where(blocks.c.other == sa.bindparam("other"))


async def blocked_by(sheet: Sheet, player: str) -> list[str]:
    return sorted(row.other for row in await sheet.connection.rows(_LIST, player=player))


async def block(sheet: Sheet, player: str, other: str) -> None:
    if other == player:
        raise invalid("player_id", "You cannot block yourself.")
    known(await sheet.players.get(other))
    blocked = await blocked_by(sheet, player)
    if other in blocked:
        return
    if len(blocked) >= MOST_BLOCKS:
        sentence = f"You can block {MOST_BLOCKS} players at most. Unblock one first."
        raise refused("TOO_MANY_BLOCKS", sentence, limit=MOST_BLOCKS)
    await sheet.connection.insert(blocks, [{"player": player, "other": other}])
    await _stir(sheet, player)


async def unblock(sheet: Sheet, player: str, other: str) -> None:
    await sheet.connection.run(_REMOVE, player=player, other=other)
    await _stir(sheet, player)


async def unblock_all(sheet: Sheet, player: str) -> None:
    await sheet.connection.run(_REMOVE_ALL, player=player)


async def _stir(sheet: Sheet, player: str) -> None:
    sheet.stirred.update(ticket.queue for ticket in await sheet.tickets_of([player]))
