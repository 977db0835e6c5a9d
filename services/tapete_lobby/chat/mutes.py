"""Who does not hear whom. A mute works one way, and a block both ways. A change needs the player's scope."""

from collections.abc import Collection

import sqlalchemy as sa

from tapete_lobby.chat.schema import mutes
from tapete_lobby.errors import refused
from tapete_lobby.model.players import known, present
from tapete_lobby.storage.schema import blocks
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import invalid
from tapete_runtime.db.statements import Connection, among

MOST_MUTES = 500

_player = sa.bindparam("player", type_=sa.Text)
_LIST = sa.select(mutes.c.other).where(mutes.c.player == _player)
_REMOVE = mutes.delete().where(mutes.c.player == _player, mutes.c.other == sa.bindparam("other"))
_ERASE = mutes.delete().where((mutes.c.player == _player) | (mutes.c.other == _player))
_AMONG = sa.union_all(
    *(
        sa.select(listener, speaker).where(among(listener, f"listeners{n}"), among(speaker, f"speakers{n}"))
        for n, (listener, speaker) in enumerate(
            [
                (mutes.c.player, mutes.c.other),
                (blocks.c.player, blocks.c.other),
                (blocks.c.other, blocks.c.player),
            ]
        )
    )
)


async def muted_by(connection: Connection, player: str) -> list[str]:
    return sorted(row.other for row in await connection.rows(_LIST, player=player))


async def mutes_among(
    connection: Connection, listeners: Collection[str], speakers: Collection[str]
) -> set[tuple[str, str]]:
    """Each listener and speaker such that the first does not hear the second."""
    if not (listeners and speakers):
        return set()
    sides = {"listeners": listeners, "speakers": speakers}
    rows = await connection.rows(_AMONG, **{f"{side}{n}": sides[side] for side in sides for n in range(3)})
    return {(listener, speaker) for listener, speaker in rows}


async def mute(uow: UnitOfWork, player: str, other: str) -> None:
    if other == player:
        raise invalid("player_id", "You cannot mute yourself.")
    found = await uow.players.by_id([player, other])
    present(found.get(player))
    if known(found.get(other)).deleted or other in (muted := await muted_by(uow.connection, player)):
        return
    if len(muted) >= MOST_MUTES:
        sentence = f"You can mute {MOST_MUTES} players at most. Unmute one first."
        raise refused("TOO_MANY_MUTES", sentence, limit=MOST_MUTES)
    await uow.connection.insert(mutes, [{"player": player, "other": other}])


async def unmute(uow: UnitOfWork, player: str, other: str) -> None:
    await uow.connection.run(_REMOVE, player=player, other=other)


async def erase(uow: UnitOfWork, player: str) -> None:
    await uow.connection.run(_ERASE, player=player)
