"""What outlives a deleted account, so that deleting it earns no new grant and lifts no suspension or wait.

A deleted player's row keeps a mark of each credential: a hash under a key that never leaves the lobby's store. A
player who brings that credential again gets the same mark, and the players who share one are each other's relatives.
"""

import hmac
from collections.abc import Collection
from typing import Self

import sqlalchemy as sa

from tapete_lobby.model.players import Player
from tapete_lobby.storage.schema import mark_key, players
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.db.database import Database
from tapete_runtime.db.statements import among

MOST_EARLIER = 20
"""Deleted players who keep a credential's mark. Older ones lose it, so that deleting over and over costs no more."""

_MARKED = sa.union(
    sa.select(players).where(among(players.c.secret_mark, "secrets")),
    sa.select(players).where(among(players.c.subject_mark, "subjects")),
)


class Credentials:
    def __init__(self, key: bytes) -> None:
        self._key = key

    @classmethod
    async def load(cls, db: Database) -> Self:
        async with db.read() as connection:
            return cls(bytes.fromhex(await connection.value(sa.select(mark_key.c.secret))))

    def erase(self, player: Player) -> None:
        """Put marks in the place of the player's credentials."""
        player.secret_mark, player.subject_mark = self._marks_of(player)
        player.secret_hash = player.subject_hash = None

    async def inherit(self, uow: UnitOfWork, newcomers: Collection[Player]) -> None:
        """For players who have just got a credential: take on the suspensions and dodges of its deleted players."""
        marks = {player.id: self._marks_of(player) for player in newcomers}
        marked = await _marked(uow, [mark for pair in marks.values() for mark in pair if mark])
        for player in newcomers:
            secret, subject = marks[player.id]
            earlier = [each for each in marked if each.deleted and {secret, subject} & set(each.marks)]
            if not earlier:
                continue
            player.secret_mark, player.subject_mark = secret, subject
            player.has_wallet = False  # so that the wallet is told of them, even if the account is open
            player.add_dodges(*(int(time) for each in earlier for time in each.dodged_at.split()))
            if ends := [each.suspended_until or 0 for each in earlier if each.suspended]:
                player.suspended, player.suspended_until = True, max(ends) if all(ends) else None
                uow.note_bar_change(player)
            for each in _newest_first(earlier)[MOST_EARLIER:]:
                each.secret_mark = None if each.secret_mark == secret else each.secret_mark
                each.subject_mark = None if each.subject_mark == subject else each.subject_mark

    def _marks_of(self, player: Player) -> tuple[str | None, str | None]:
        secret, subject = (
            digest and hmac.digest(self._key, f"{kind}:{digest}".encode(), "sha256").hex()
            for kind, digest in (("secret", player.secret_hash), ("subject", player.subject_hash))
        )
        return secret, subject


async def relatives_of(uow: UnitOfWork, player: Player) -> list[Player]:
    """The other players, deleted or not, who have had one of this one's credentials. The newest come first."""
    return _newest_first([each for each in await _marked(uow, player.marks) if each.id != player.id])


async def _marked(uow: UnitOfWork, marks: Collection[str]) -> list[Player]:
    return await uow.players.load(_MARKED, secrets=marks, subjects=marks) if marks else []


def _newest_first(found: list[Player]) -> list[Player]:
    return sorted(found, key=lambda each: -each.created_at)
