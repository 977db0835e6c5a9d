"""What a player's profile has beside their name, and the operator's rules for changing a name."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from tapete_lobby.accounts.refused_words import RefusedWords, letters_of
from tapete_lobby.errors import refused
from tapete_lobby.model.players import Player
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.repository import Repository, deleting
from tapete_lobby.storage.schema import metadata
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.config.accounts import Names
from tapete_runtime.first_revision import required

HIGHEST_AVATAR = 9999

profiles = sa.Table(
    "profiles",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    *required(sa.Integer, "avatar"),
    *required(sa.Text, "reset_name"),
)
"""By player. A change needs the player's scope."""


@dataclass
class Profile:
    id: str
    avatar: int = 0
    reset_name: str = ""
    """A hash of the name that the operator last reset, which the player cannot take again."""


class NameRules:
    def __init__(self, settings: Names) -> None:
        self._words = RefusedWords(settings.refused_words, settings.refused_parts)
        most = settings.changes_per_day
        self._limit = Limit("names.changes_per_day", most, 86_400_000) if most else None

    def check_words(self, name: str) -> None:
        if self._words.are_in(name):
            raise _name_refused()

    async def rename(self, uow: UnitOfWork, player: Player, name: str) -> None:
        """Clearing a name is always allowed, and a repeat is no change. The player's version guards the count."""
        if name not in ("", player.name):
            if (await profiles_of(uow, [player.id]))[player.id].reset_name == _hash_of(name):
                raise _name_refused()
            if self._limit:
                await Allowances(uow.connection).spend(self._limit, player.id)
        player.name = name


async def profiles_of(uow: UnitOfWork, players: Collection[str]) -> dict[str, Profile]:
    found = await Repository(uow.connection, profiles, Profile).by_id(players)
    return {player: found.get(player) or Profile(player) for player in players}


async def set_avatar(uow: UnitOfWork, player: str, avatar: int) -> None:
    await _change(uow, player, avatar=avatar)


async def reset_name(uow: UnitOfWork, player: Player) -> None:
    await _change(uow, player.id, reset_name=_hash_of(player.name))
    player.name = ""


async def erase(uow: UnitOfWork, player: str) -> None:
    await uow.connection.run(deleting(profiles), ids=[player])


async def _change(uow: UnitOfWork, player: str, **columns: object) -> None:
    await uow.connection.upsert(profiles, [vars((await profiles_of(uow, [player]))[player]) | columns])


def _hash_of(name: str) -> str:
    return hashlib.sha256((letters_of(name) or name).encode()).hexdigest()


def _name_refused() -> Exception:
    return refused("NAME_REFUSED", "The operator does not allow that name. Choose another.")
