"""Putting notifications into players' inboxes, and reading them."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from prometheus_client import Counter

from tapete.v1.notifications_pb2 import Notification
from tapete_lobby.notifications.schema import inboxes, notifications
from tapete_lobby.storage.followers import Followers
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.scopes import Overlap
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection
from tapete_runtime.service import ServiceRuntime

MOST_KEPT = 100
KEPT_MS = 30 * 86_400_000

_SENT = Counter("tapete_notifications", "Notifications put into inboxes.", ["kind"])

_player, _sender = sa.bindparam("player", type_=sa.Text), sa.bindparam("sender", type_=sa.Text)
_AFTER = (
    sa.select(notifications.c.body)
    .where(
        notifications.c.player == _player,
        notifications.c.position.between(sa.bindparam("first"), sa.bindparam("last")),
        notifications.c.created_at > sa.bindparam("oldest"),
    )
    .order_by(notifications.c.position)
)
_WITHDRAW = notifications.delete().where(notifications.c.player == _player, notifications.c.sender == _sender)
_ERASE = (
    notifications.delete().where(notifications.c.player == _player),
    notifications.delete().where(notifications.c.sender == _player),
    inboxes.delete().where(inboxes.c.id == _player),
)


@dataclass
class Inbox:
    id: str
    last: int = 0
    read_up_to: int = 0
    version: int = 0
    changed_at: int = 0


class Inboxes:
    """An inbox is in no scope. It is guarded by its version, so its positions are in commit order."""

    def __init__(self, runtime: ServiceRuntime) -> None:
        self._upgrade = runtime.upgrade
        self.followers = Followers(runtime, inboxes)

    async def deliver(self, uow: UnitOfWork) -> None:
        """The last step of every write. It stores nothing during the upgrade from 0.1.0, which would not erase it."""
        if not uow.notifications or self._upgrade.finished_at is None:
            return
        players = await uow.players.by_id(player for player, _ in uow.notifications)
        stored = Repository(uow.connection, inboxes, Inbox)
        await stored.by_id(players)
        rows = {}
        for player, notification in uow.notifications:
            if player in players and not players[player].deleted:
                inbox = stored.add(Inbox(player))
                inbox.last += 1
                notification.position, notification.created_ms = inbox.last, uow.now
                rows[player, inbox.last % MOST_KEPT] = {
                    "player": player,
                    "slot": inbox.last % MOST_KEPT,
                    "position": inbox.last,
                    "created_at": uow.now,
                    "sender": notification.from_player_id or None,
                    "body": notification.SerializeToString(),
                }
                uow.connection.after_commit.append(_SENT.labels(notification.WhichOneof("kind")).inc)
        await self._save(uow, stored.changed())
        await uow.connection.upsert(notifications, list(rows.values()))

    async def mark_read(self, uow: UnitOfWork, player: str, up_to: int) -> None:
        inbox = await inbox_of(uow.connection, player)
        if (up_to := min(up_to, inbox.last)) > inbox.read_up_to:
            inbox.read_up_to = up_to
            await self._save(uow, [inbox])

    async def _save(self, uow: UnitOfWork, changed: Sequence[Inbox]) -> None:
        for inbox in changed:
            inbox.version, inbox.changed_at = inbox.version + 1, uow.now
        in_order = sorted(map(vars, changed), key=lambda row: row["id"])
        if not await uow.connection.upsert_versions(inboxes, in_order):
            raise Overlap
        self.followers.tell(uow.connection, [inbox.id for inbox in changed])


async def inbox_of(connection: Connection, player: str) -> Inbox:
    return await Repository(connection, inboxes, Inbox).get(player) or Inbox(player)


async def notifications_in(connection: Connection, inbox: Inbox, after: int = 0) -> list[Notification]:
    """Oldest first."""
    if after >= inbox.last:
        return []
    rows = await connection.rows(
        _AFTER, player=inbox.id, first=after + 1, last=inbox.last, oldest=now_ms() - KEPT_MS
    )
    found = [Notification.FromString(row.body) for row in rows]
    for notification in found:
        notification.read = notification.position <= inbox.read_up_to
    return found


async def withdraw_between(uow: UnitOfWork, one: str, other: str) -> None:
    """Take back what each of two players has caused the other to be told."""
    for player, sender in ((one, other), (other, one)):
        await uow.connection.run(_WITHDRAW, player=player, sender=sender)


async def erase(uow: UnitOfWork, player: str) -> None:
    for statement in _ERASE:
        await uow.connection.run(statement, player=player)
