"""Putting notifications into players' inboxes, and reading them."""

import collections
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import sqlalchemy as sa
from prometheus_client import Counter

from tapete.v1.notifications_pb2 import Announcement, Notification
from tapete_lobby.notifications.schema import announcements, inboxes, notifications
from tapete_lobby.storage.followers import Followers
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.scopes import Overlap
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import AnyRow, Connection, among
from tapete_runtime.service import ServiceRuntime

KEPT_MS = 30 * 86_400_000
CLOSED_KEPT_MS = 3_600_000
"""A deleted player's inbox stays, empty, to turn away the writes that began before the deletion."""


class Ring(NamedTuple):
    """Some of a player's slots. A new notification takes that of its ring's oldest, so no kind crowds out another."""

    counter: str
    first_slot: int
    size: int


PERSONAL, OFFICIAL, ROUTINE = Ring("personal", 0, 100), Ring("official", 100, 50), Ring("routine", 150, 20)
REQUESTS = Ring("requests", 170, 100)
"""Friend requests, which any new guest with the player's code can send."""

_SENT = Counter("tapete_notifications", "Notifications put into inboxes.", ["kind"])

_player, _sender = sa.bindparam("player", type_=sa.Text), sa.bindparam("sender", type_=sa.Text)
_LOCK = sa.select(inboxes).where(among(inboxes.c.id, "ids")).order_by(inboxes.c.id).with_for_update()
_AFTER = (
    sa.select(*notifications.c["player", "position", "body"], *announcements.c["id", "text", "expires_at"])
    .outerjoin_from(notifications, announcements, announcements.c.number == notifications.c.announcement)
    .where(
        among(notifications.c.player, "players"),
        notifications.c.position > sa.bindparam("after"),
        notifications.c.announcement.is_(None) | (announcements.c.expires_at > sa.bindparam("now")),
    )
    .order_by(notifications.c.position)
)
_WITHDRAW = notifications.delete().where(notifications.c.player == _player, notifications.c.sender == _sender)
_ERASE = (
    notifications.delete().where(notifications.c.player == _player),
    notifications.delete().where(notifications.c.sender == _player),
)


@dataclass
class Inbox:
    id: str
    last: int = 0
    """Its last position. A position is never below the time, so none is used again after a restore from backup."""
    read_up_to: int = 0
    version: int = 0
    changed_at: int = 0
    personal: int = 0
    official: int = 0
    routine: int = 0
    requests: int = 0
    """How many notifications each ring has ever taken."""
    announced: int = 0
    """The number of the last announcement that it has taken."""
    closed_at: int | None = None

    def take(self, notification: Notification, now: int, announcement: int | None = None) -> dict[str, Any]:
        """Gives the row to store."""
        ring = _ring_of(notification)
        count = getattr(self, ring.counter)
        setattr(self, ring.counter, count + 1)
        self.last = max(self.last + 1, now)
        notification.created_ms = now
        return {
            "player": self.id,
            "slot": ring.first_slot + count % ring.size,
            "position": self.last,
            "created_at": now,
            "sender": notification.from_player_id or None,
            "announcement": announcement,
            "body": notification.SerializeToString(),
        }


def _ring_of(notification: Notification) -> Ring:
    if notification.from_player_id:
        return REQUESTS if notification.HasField("friend_requested") else PERSONAL
    is_call = notification.WhichOneof("kind") in ("seat_ready", "tournament_called")
    return ROUTINE if is_call or notification.coins_arrived.table_id else OFFICIAL


class Inboxes:
    """An inbox is in no scope. A write locks its row, last of all, so its positions are in commit order.

    A notification from a player locks the sender's inbox too. So it cannot slip past a block or a deletion, which
    lock the same rows.
    """

    def __init__(self, runtime: ServiceRuntime) -> None:
        self._upgrade = runtime.upgrade
        self.followers = Followers(runtime, inboxes)

    async def deliver(self, uow: UnitOfWork) -> None:
        """The last step of every write. It stores nothing during the upgrade from 0.1.0, which would not erase it."""
        sent = uow.notifications if self._upgrade.finished_at is not None else []
        parted = uow.parted if self._upgrade.finished_at is not None else set()
        if not (sent or uow.erased or parted):
            return
        senders = {notification.from_player_id for _, notification in sent} - {""}
        concerned = {player for player, _ in sent}.union(senders, uow.erased, *parted)
        stored, open_inboxes = await _lock(uow, concerned)
        for player in uow.erased:
            open_inboxes.pop(player, None)
            stored.known[player] = Inbox(player, version=stored.add(Inbox(player)).version, closed_at=uow.now)
            for statement in _ERASE:
                await uow.connection.run(statement, player=player)
        for player, sender in parted:
            await uow.connection.run(_WITHDRAW, player=player, sender=sender)
        blocks = await uow.blocks_of(concerned) if senders else set()
        rows, kinds = [], []
        for player, notification in sent:
            sender = notification.from_player_id
            may_send = not sender or (sender in open_inboxes and (player, sender) not in blocks)
            if may_send and player in open_inboxes:
                rows.append(open_inboxes[player].take(notification, uow.now))
                kinds.append(str(notification.WhichOneof("kind")))
        await self._save(uow, stored, rows, kinds)

    async def take_announcements(
        self, uow: UnitOfWork, players: Collection[str], live: Sequence[int]
    ) -> None:
        """In a write of its own: give each player those of these numbers, in order, that they have not had."""
        stored, open_inboxes = await _lock(uow, players)
        rows = []
        for inbox in open_inboxes.values():
            for number in live:
                if number > inbox.announced:
                    rows.append(inbox.take(Notification(), uow.now, number))
                    inbox.announced = number
        await self._save(uow, stored, rows, ["announcement"] * len(rows))

    async def mark_read(self, uow: UnitOfWork, player: str, up_to: int) -> None:
        """In a write of its own."""
        stored = Repository(uow.connection, inboxes, Inbox)
        for inbox in await stored.load(_LOCK, ids=[player]):
            inbox.read_up_to = max(inbox.read_up_to, min(up_to, inbox.last))
        await self._save(uow, stored, [], [])

    async def _save(
        self, uow: UnitOfWork, stored: Repository[Inbox], rows: list[dict[str, Any]], kinds: list[str]
    ) -> None:
        """A new inbox had no row to lock, so its version tells if another write has made it meanwhile."""
        changed = sorted(stored.changed(), key=lambda inbox: inbox.id)
        for inbox in changed:
            inbox.version, inbox.changed_at = inbox.version + 1, uow.now
        if not await uow.connection.upsert_versions(inboxes, list(map(vars, changed))):
            raise Overlap
        by_slot = {(row["player"], row["slot"]): row for row in rows}  # one write can go round a ring
        await uow.connection.upsert(notifications, list(by_slot.values()))
        self.followers.tell(uow.connection, [inbox.id for inbox in changed])
        for kind, count in collections.Counter(kinds).items():
            uow.connection.after_commit.append(partial(_SENT.labels(kind).inc, count))


async def _lock(uow: UnitOfWork, players: Collection[str]) -> tuple[Repository[Inbox], dict[str, Inbox]]:
    """Also gives, by player, the inboxes of those who exist and are not deleted. Missing ones are made."""
    stored = Repository(uow.connection, inboxes, Inbox)
    await stored.load(_LOCK, ids=players)
    for player in (await uow.players.by_id(each for each in players if each not in stored.known)).values():
        if not player.deleted:
            stored.add(Inbox(player.id))
    return stored, {key: inbox for key, inbox in stored.known.items() if inbox.closed_at is None}


async def inboxes_of(connection: Connection, players: Collection[str]) -> dict[str, Inbox]:
    found = await Repository(connection, inboxes, Inbox).by_id(players)
    return {player: found.get(player) or Inbox(player) for player in players}


async def inbox_of(connection: Connection, player: str) -> Inbox:
    return (await inboxes_of(connection, [player]))[player]


async def notifications_in(connection: Connection, inbox: Inbox) -> list[Notification]:
    """Oldest first."""
    return (await notifications_after(connection, [(inbox, 0)]))[0]


async def notifications_after(
    connection: Connection, places: Sequence[tuple[Inbox, int]]
) -> list[list[Notification]]:
    """For each inbox and position, oldest first. Its one query reads them all from the earliest position."""
    rows: dict[str, list[AnyRow]] = collections.defaultdict(list)
    if behind := [(inbox.id, after) for inbox, after in places if after < inbox.last]:
        players, afters = zip(*behind, strict=True)
        now = now_ms()
        for row in await connection.rows(
            _AFTER, players=players, after=max(min(afters), now - KEPT_MS), now=now
        ):
            rows[row.player].append(row)
    return [list(_shown(rows[inbox.id], inbox, after)) for inbox, after in places]


def _shown(rows: Iterable[AnyRow], inbox: Inbox, after: int) -> Iterable[Notification]:
    for row in rows:
        if after < row.position <= inbox.last:
            notification = Notification.FromString(row.body)
            notification.position, notification.read = row.position, row.position <= inbox.read_up_to
            if row.id:
                notification.announcement.CopyFrom(announcement_in(row))
            yield notification


def announcement_in(row: AnyRow) -> Announcement:
    return Announcement(id=row.id, text=row.text, expires_ms=row.expires_at)


async def withdraw_between(uow: UnitOfWork, one: str, other: str) -> None:
    """Take back, as this write ends, what each of two players has caused the other to be told."""
    uow.parted.update(((one, other), (other, one)))


async def erase(uow: UnitOfWork, player: str) -> None:
    """Close the player's inbox, as this write ends, and take back what they have caused others to be told."""
    uow.erased.add(player)
