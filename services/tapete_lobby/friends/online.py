"""Storing, in batches, who holds a stream on this replica, and whose seat it has changed."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, takewhile

import sqlalchemy as sa
from prometheus_client import Gauge

from tapete_lobby.friends.changes import PresenceChanges, raise_versions
from tapete_lobby.friends.schema import online_players, presence_replicas
from tapete_lobby.model.tickets import Stage
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection, among
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.service import ServiceRuntime

LINGER_MS = 5000
"""A player stays online for this long after their last stream, so neither a reload nor a flood of them is news."""
HEARTBEAT_S, ALIVE_MS = 5, 20_000
_PACE_S = 0.5
_LARGEST_BATCH = 2000
_SCOPE = "online"
"""It guards `online_players` and `presence_replicas`."""

_ONLINE = Gauge(
    "tapete_online_players", "Players who hold a friends or notifications stream on this replica."
)

_REPLICAS = sa.select(presence_replicas)
_LEAVE = online_players.delete().where(
    online_players.c.replica == sa.bindparam("own"), among(online_players.c.player, "players")
)
_LEAVE_ALL = (
    online_players.delete().where(among(online_players.c.replica, "dead")).returning(online_players.c.player)
)


class OnlinePlayers:
    """A player's row is written when they come and when they go. Between, the replica's one heartbeat vouches for it.

    `on_death` is called when any replica has gone, since it may have had changes of seats still to tell.
    """

    def __init__(
        self, runtime: ServiceRuntime, changes: PresenceChanges, on_death: Callable[[], None]
    ) -> None:
        self._runtime = runtime
        self._changes = changes
        self._on_death = on_death
        self._replica = secrets.token_hex(8)
        self._replicas: set[str] = set()
        """Those that were alive at the last heartbeat."""
        self._streams = Counter[str]()
        self._leaving_at: dict[str, int] = {}
        """Earliest first."""
        self._came_or_went: set[str] = set()
        self._sat_or_rose: set[str] = set()
        self._alarm = Alarm(_PACE_S)
        runtime.when(self._alarm, self.store_changes)
        runtime.every(HEARTBEAT_S, self.beat)

    @contextmanager
    def holding(self, player: str) -> Iterator[None]:
        """Around a stream that makes its player online."""
        if player not in self._streams and self._leaving_at.pop(player, None) is None:
            self._came_or_went.add(player)
            self._alarm.ring()
        self._streams[player] += 1
        _ONLINE.set(len(self._streams))
        try:
            yield
        finally:
            self._streams[player] -= 1
            if not self._streams[player]:
                del self._streams[player]
                self._leaving_at[player] = now_ms() + LINGER_MS
                self._alarm.set(self._leaving_at[player])
                _ONLINE.set(len(self._streams))

    def note_seats(self, uow: UnitOfWork) -> None:
        """After each of the lobby's writes. A seat is read from its ticket, so the write itself stores nothing more."""
        for ticket in uow.tickets.known.values():
            if (ticket.stage == Stage.SEATED) != (uow.tickets.stored(ticket.id).get("stage") == Stage.SEATED):
                self._sat_or_rose.add(ticket.player)
                self._alarm.ring()

    async def store_changes(self) -> None:
        now = now_ms()
        for player in list(takewhile(lambda each: self._leaving_at[each] <= now, self._leaving_at)):
            del self._leaving_at[player]
            self._came_or_went.add(player)
        self._alarm.set(next(iter(self._leaving_at.values()), None))
        if (
            self._runtime.upgrade.finished_at is None
        ):  # nobody has a friend, and the first heartbeat stores all
            self._came_or_went.clear()
            self._sat_or_rose.clear()
        with batch_of(self._came_or_went) as players:
            if players:
                async with self._runtime.db.write([_SCOPE]) as connection:
                    await self._store(connection, players)
        with batch_of(self._sat_or_rose) as players:
            if players:
                async with self._runtime.db.write_one() as connection:
                    befriended = await raise_versions(connection, players)
                self._changes.tell(befriended)
        if self._came_or_went or self._sat_or_rose:
            self._alarm.ring()

    async def beat(self) -> None:
        """Show that this replica lives, and take offline the players of any that has stopped showing it."""
        if self._runtime.upgrade.finished_at is None:
            return
        async with self._runtime.db.write([_SCOPE]) as connection:
            alive_until = {row.id: row.alive_until for row in await connection.rows(_REPLICAS)}
            await self._renew(connection)
            # If this heartbeat is late too, the store may have been away, and the others get their chance first.
            is_on_time = alive_until.get(self._replica, 0) > now_ms()
            dead = {each for each, until in alive_until.items() if is_on_time and until <= now_ms()}
            if dead:
                await connection.run(deleting(presence_replicas), ids=dead)
                gone = await connection.rows(_LEAVE_ALL, dead=dead)
                await self._changes.note(connection, [row.player for row in gone])
            if self._replica not in alive_until:
                self._store_all_again()
        if dead or self._replicas - alive_until.keys():
            self._on_death()
        self._replicas = alive_until.keys() - dead

    async def _store(self, connection: Connection, players: set[str]) -> None:
        if self._replica not in {row.id for row in await connection.rows(_REPLICAS)}:
            await self._renew(connection)
            self._store_all_again()
        here = {each for each in players if each in self._streams or each in self._leaving_at}
        await connection.upsert(online_players, [{"player": each, "replica": self._replica} for each in here])
        if gone := players - here:
            await connection.run(_LEAVE, own=self._replica, players=gone)
        await self._changes.note(connection, players)

    async def _renew(self, connection: Connection) -> None:
        await connection.upsert(
            presence_replicas, [{"id": self._replica, "alive_until": now_ms() + ALIVE_MS}]
        )

    def _store_all_again(self) -> None:
        """This replica is new, or was taken for dead."""
        self._came_or_went.update(self._streams, self._leaving_at)
        self._alarm.ring()


@contextmanager
def batch_of(waiting: set[str]) -> Iterator[set[str]]:
    """Takes some out, and puts them back if the work on them fails."""
    batch = set(islice(waiting, _LARGEST_BATCH))
    waiting -= batch
    try:
        yield batch
    except BaseException:
        waiting |= batch
        raise
