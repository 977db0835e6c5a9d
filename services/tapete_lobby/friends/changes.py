"""Telling every replica whose presence, or whose list of friends, may have changed."""

from collections.abc import Callable, Collection
from functools import partial

import sqlalchemy as sa

from tapete_lobby.friends.schema import presences
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection, among
from tapete_runtime.events.hints import Hints

_MOST_HINTED = 1000

_in_order = sa.select(presences.c.id).where(among(presences.c.id, "ids")).order_by(presences.c.id)
_RAISE = (
    presences.update()
    .where(presences.c.id.in_(_in_order.with_for_update()))
    .values(
        version=presences.c.version + 1,
        list_version=presences.c.list_version + sa.bindparam("lists"),
        changed_at=sa.bindparam("now"),
    )
    .returning(presences.c.id)
)


class PresenceChanges:
    """Rows of `presences` are in no scope. They are locked in the order of their ids, so writes cannot deadlock."""

    def __init__(self, hints: Hints, on_change: Callable[[Collection[str]], None]) -> None:
        self._hints = hints
        self._on_change = on_change
        hints.listen(presences.name, on_change)

    async def note(self, connection: Connection, players: Collection[str], of_lists: bool = False) -> None:
        """In the write that makes the change."""
        connection.after_commit.append(
            partial(self.tell, await raise_versions(connection, players, of_lists))
        )

    def tell(self, players: list[str]) -> None:
        """After the commit."""
        self._on_change(players)
        for start in range(0, len(players), _MOST_HINTED):
            self._hints.send(presences.name, players[start : start + _MOST_HINTED])


async def raise_versions(
    connection: Connection, players: Collection[str], of_lists: bool = False
) -> list[str]:
    """Gives those who have a row. The rest have never had a friend, so nothing is stored or told of them."""
    return [row.id for row in await connection.rows(_RAISE, ids=players, lists=int(of_lists), now=now_ms())]
