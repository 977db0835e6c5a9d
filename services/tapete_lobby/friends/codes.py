"""Each player's friend code. A change needs the player's scope."""

import sqlalchemy as sa

from tapete_lobby.errors import not_found
from tapete_lobby.friends.schema import friend_codes
from tapete_lobby.model.codes import CodeFormat
from tapete_lobby.model.players import in_good_standing
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.guesses import guess
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.db.statements import Connection

WRONG_CODES = Limit("wrong_friend_codes", 10, 10 * 60_000)
RENEWALS = Limit("friend_code_renewals", 10, 86_400_000)

_FORMAT = CodeFormat(8)
"""Longer than an invitation's, since it lasts and every player can have one."""
_CODE = sa.select(friend_codes.c.code).where(friend_codes.c.id == sa.bindparam("player"))
_OWNER = sa.select(friend_codes.c.id).where(friend_codes.c.code == sa.bindparam("code"))


async def code_of(connection: Connection, player: str) -> str:
    """Empty if they have never asked for one."""
    return await connection.value(_CODE, player=player) or ""


async def issue(uow: UnitOfWork, player: str, replacing: str = "") -> str:
    """The player's code. It is a new one if they had none, or had the one to replace."""
    in_good_standing(await uow.players.get(player))
    if code := await code_of(uow.connection, player):
        if code != _FORMAT.read(replacing):
            return code
        await Allowances(uow.connection).spend(RENEWALS, player)
    while await uow.connection.value(_OWNER, code=(code := _FORMAT.new())):
        pass
    await uow.connection.upsert(friend_codes, [{"id": player, "code": code}])
    return code


async def owner_of(store: LobbyStore, asker: str, typed: str) -> str:
    async def look_up(uow: UnitOfWork) -> str:
        in_good_standing(await uow.players.get(asker))
        return await uow.connection.value(_OWNER, code=_FORMAT.read(typed)) or ""

    if owner := await guess(store, WRONG_CODES, asker, look_up):
        return owner
    raise not_found("UNKNOWN_FRIEND_CODE", "No player has that friend code. It may have been renewed.")
