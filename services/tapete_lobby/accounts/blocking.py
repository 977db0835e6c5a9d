"""Whom each player will not be seated with. A change needs the player's scope, and the player loaded."""

import sqlalchemy as sa

from tapete_lobby.errors import refused
from tapete_lobby.model.players import known
from tapete_lobby.model.tickets import Stage
from tapete_lobby.storage.schema import blocks
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import invalid

MOST_BLOCKS = 500

_own = blocks.c.player == sa.bindparam("player")
_LIST = sa.select(blocks.c.other).where(_own)
_REMOVE_ALL = blocks.delete().where(_own)
_REMOVE = _REMOVE_ALL.where(blocks.c.other == sa.bindparam("other"))


async def blocked_by(uow: UnitOfWork, player: str) -> list[str]:
    return sorted(row.other for row in await uow.connection.rows(_LIST, player=player))


async def block(uow: UnitOfWork, player: str, other: str) -> None:
    if other == player:
        raise invalid("player_id", "You cannot block yourself.")
    known(await uow.players.get(other))
    blocked = await blocked_by(uow, player)
    if other in blocked:
        return
    if len(blocked) >= MOST_BLOCKS:
        sentence = f"You can block {MOST_BLOCKS} players at most. Unblock one first."
        raise refused("TOO_MANY_BLOCKS", sentence, limit=MOST_BLOCKS)
    await uow.connection.insert(blocks, [{"player": player, "other": other}])
    await _match_their_queues(uow, player)


async def unblock(uow: UnitOfWork, player: str, other: str) -> None:
    if await uow.connection.run(_REMOVE, player=player, other=other):
        await _match_their_queues(uow, player)


async def unblock_all(uow: UnitOfWork, player: str) -> None:
    await uow.connection.run(_REMOVE_ALL, player=player)


async def _match_their_queues(uow: UnitOfWork, player: str) -> None:
    """The player's version is raised, so that a ticket which is being admitted meanwhile cannot be missed."""
    uow.guarded_players.add(player)
    uow.queues_to_match.update(
        each.queue for each in await uow.tickets_of([player]) if each.stage < Stage.SEATED
    )
