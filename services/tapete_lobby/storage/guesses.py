"""Looking up a code that could be guessed, with a limit on each player's wrong guesses."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.scopes import of_player
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork

Found = TypeVar("Found")


async def guess(
    store: LobbyStore, limit: Limit, player: str, look_up: Callable[[UnitOfWork], Awaitable[Found]]
) -> Found:
    """A guess is wrong if `look_up` gives nothing true. It is a write of its own, so that no refusal undoes its count.

    Even a right code takes the player's scope, or many guesses at once would all pass the limit.
    """

    async def counted(uow: UnitOfWork) -> Found:
        allowances = Allowances(uow.connection)
        await allowances.check(limit, player)
        if not (found := await look_up(uow)):
            allowances.use(limit, player)
            await allowances.save()
        return found

    return await store.transact([of_player(player)], counted)
