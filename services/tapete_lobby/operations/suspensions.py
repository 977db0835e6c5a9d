"""Suspending a player, for good or for a time, and ending that."""

from dataclasses import dataclass

import sqlalchemy as sa

from tapete_lobby.accounts.credentials import relatives_of
from tapete_lobby.bars import Bars
from tapete_lobby.model.players import known
from tapete_lobby.model.tickets import Reason
from tapete_lobby.storage.schema import players
from tapete_lobby.storage.scopes import ACCOUNTS
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.entering import Entering
from tapete_runtime.clock import moment
from tapete_runtime.db.operator_changes import record_change

_OVER = sa.select(players).where(players.c.suspended_until <= sa.bindparam("now")).limit(1000)


@dataclass
class Suspensions:
    store: LobbyStore
    bars: Bars
    entering: Entering

    async def set(
        self, player_id: str, who: str, why: str, *, suspended: bool, until: int | None = None
    ) -> None:
        """It holds for everyone who has had the player's credentials, or deleting first would escape it."""
        action = "suspend player" if suspended else "reinstate player"
        async with self.store.write() as uow:
            player = known(await uow.players.get(player_id))
            for each in (player, *await relatives_of(uow, player)):
                if (each.suspended, each.suspended_until) != (suspended, until):
                    each.suspended, each.suspended_until = suspended, until
                    uow.note_bar_change(each)
                    done = f"{action} until {moment(until)}" if until else action
                    await record_change(uow.connection, who, done, each.id, why)
                if suspended:
                    await uow.withdraw_player(each.id, Reason.PLAYER_SUSPENDED)
                    await self.entering.withdraw_from_all(uow, each.id)
        await self.bars.try_now()

    async def end_suspensions(self) -> None:
        async def reinstate(uow: UnitOfWork) -> None:
            for player in await uow.players.load(_OVER, now=uow.now):
                player.suspended, player.suspended_until = False, None
                uow.note_bar_change(player)

        async with self.store.read() as uow:
            is_due = bool(await uow.players.load(_OVER, now=uow.now))
        if is_due:
            await self.store.transact([ACCOUNTS], reinstate)
