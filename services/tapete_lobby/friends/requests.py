"""Making and ending friendships. Each change takes both players' scopes, so none can overlap a block or a deletion."""

from collections import Counter
from dataclasses import dataclass

import prometheus_client
import sqlalchemy as sa

from tapete.v1.friends_pb2 import FRIEND_STATE_FRIEND as FRIEND
from tapete.v1.friends_pb2 import FRIEND_STATE_REQUEST_RECEIVED as RECEIVED
from tapete.v1.friends_pb2 import FRIEND_STATE_REQUEST_SENT as SENT
from tapete.v1.friends_pb2 import FRIEND_STATE_UNSPECIFIED as NOTHING
from tapete.v1.friends_pb2 import FriendState
from tapete.v1.notifications_pb2 import FriendAccepted, FriendRequested, Notification
from tapete_lobby.accounts.blocking import blocked_by
from tapete_lobby.errors import forbidden, not_found, refused
from tapete_lobby.friends.changes import PresenceChanges
from tapete_lobby.friends.friendships import list_of
from tapete_lobby.friends.opponents import recent_opponents
from tapete_lobby.friends.schema import friend_codes, friendships, presences
from tapete_lobby.model.players import in_good_standing, known, present
from tapete_lobby.notifications.inboxes import withdraw_between
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.scopes import of_player
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import invalid

_DAY_MS = 86_400_000
MOST_FRIENDS, MOST_SENT, MOST_RECEIVED = 200, 50, 100
REQUESTS = Limit("friend_requests_per_day", 50, _DAY_MS)
REQUEST_KEPT_MS = 30 * _DAY_MS
ASK_AGAIN_MS = 7 * _DAY_MS
"""From a request until the next to the same player, whatever became of it."""

_CHANGES = prometheus_client.Counter("tapete_friend_changes", "Changes to friendships.", ["kind"])

_player = sa.bindparam("player", type_=sa.Text)
_SIDE = sa.select(friendships).where(
    friendships.c.player == _player, friendships.c.other == sa.bindparam("other")
)
_ERASE_OWN = friendships.delete().where(friendships.c.player == _player)
_ERASE_OTHERS = friendships.delete().where(friendships.c.other == _player).returning(friendships.c.player)


@dataclass
class _Side:
    """A row of `friendships`. When all has ended, it stays only to hold back the next request."""

    player: str
    other: str
    state: FriendState.ValueType = NOTHING
    since: int = 0
    asked_at: int = 0
    due_at: int | None = None

    def become(self, state: FriendState.ValueType, now: int) -> None:
        self.state, self.since = state, now
        if state == FRIEND:
            self.due_at = None
        else:
            self.due_at = self.asked_at + ASK_AGAIN_MS if state == NOTHING else now + REQUEST_KEPT_MS


@dataclass
class FriendRequests:
    changes: PresenceChanges

    async def request(
        self, uow: UnitOfWork, player: str, other: str, has_code: bool
    ) -> FriendState.ValueType:
        """To one who has blocked the player it looks just the same, but only the player's side is stored."""
        in_good_standing(await uow.players.get(player))
        if other == player:
            raise invalid("code" if has_code else "player_id", "You cannot be your own friend.")
        own, theirs = await _sides(uow, player, other)
        if own.state in (FRIEND, SENT):
            return own.state
        if other in await blocked_by(uow, player):
            raise refused("PLAYER_BLOCKED", "You have blocked that player. Unblock them first.")
        if not (has_code or own.state == RECEIVED or other in await recent_opponents(uow, player)):
            raise forbidden("NOT_A_RECENT_OPPONENT", "You have not played with them lately. Use their code.")
        if known(await uow.players.get(other)).deleted:  # since their code was looked up
            raise not_found("UNKNOWN_PLAYER", "There is no such player.")
        if theirs.state == SENT:
            await self._befriend(uow, own, theirs)
            return FRIEND
        await _check_may_ask(uow, own)
        own.asked_at = uow.now
        own.become(SENT, uow.now)
        if player in await blocked_by(uow, other):
            await self._save(uow, "requested", own)
        else:
            theirs.become(RECEIVED, uow.now)
            uow.notify(other, Notification(from_player_id=player, friend_requested=FriendRequested()))
            await self._save(uow, "requested", own, theirs)
        return SENT

    async def accept(self, uow: UnitOfWork, player: str, other: str) -> None:
        in_good_standing(await uow.players.get(player))
        own, theirs = await _sides(uow, player, other)
        if own.state == RECEIVED:
            await self._befriend(uow, own, theirs)
        elif own.state != FRIEND:
            raise not_found("UNKNOWN_FRIEND_REQUEST", "You have no request from that player.")

    async def end(self, uow: UnitOfWork, player: str, other: str, state: FriendState.ValueType) -> None:
        """Only if the other is still in that state. To them it looks the same as a block."""
        present(await uow.players.get(player))
        own, theirs = await _sides(uow, player, other)
        if own.state == state:
            await self._end(
                uow, {FRIEND: "removed", SENT: "withdrawn", RECEIVED: "declined"}[state], own, theirs
            )

    async def part(self, uow: UnitOfWork, player: str, blocked: str) -> None:
        await self._end(uow, "blocked", *await _sides(uow, player, blocked))

    async def erase(self, uow: UnitOfWork, player: str) -> None:
        """The player's scope is enough: every other write to these rows needs it too."""
        await uow.connection.run(_ERASE_OWN, player=player)
        others = [row.player for row in await uow.connection.rows(_ERASE_OTHERS, player=player)]
        await self.changes.note(uow.connection, [player, *others], of_lists=True)
        for table in (friend_codes, presences):
            await uow.connection.run(deleting(table), ids=[player])

    async def _befriend(self, uow: UnitOfWork, own: _Side, theirs: _Side) -> None:
        _check_room_for_a_friend(await _counts(uow, own.player))
        if (await _counts(uow, own.other))[FRIEND] >= MOST_FRIENDS:
            raise refused("FRIEND_LIST_FULL", "That player has as many friends as they may.")
        own.become(FRIEND, uow.now)
        theirs.become(FRIEND, uow.now)
        uow.notify(own.other, Notification(from_player_id=own.player, friend_accepted=FriendAccepted()))
        await self._save(uow, "accepted", own, theirs)

    async def _end(self, uow: UnitOfWork, kind: str, own: _Side, theirs: _Side) -> None:
        if ended := [side for side in (own, theirs) if side.state != NOTHING]:
            for side in ended:
                side.become(NOTHING, uow.now)
            await withdraw_between(uow, own.player, own.other)
            await self._save(uow, kind, *ended)

    async def _save(self, uow: UnitOfWork, kind: str, *sides: _Side) -> None:
        players = sorted(side.player for side in sides)
        await uow.connection.upsert(friendships, list(map(vars, sides)))
        await uow.connection.upsert(presences, [{"id": player} for player in players])
        await self.changes.note(uow.connection, players, of_lists=True)
        uow.connection.after_commit.append(_CHANGES.labels(kind).inc)


async def _sides(uow: UnitOfWork, one: str, other: str) -> list[_Side]:
    uow.need(of_player(one), of_player(other))
    sides = []
    for pair in ((one, other), (other, one)):
        row = await uow.connection.row(_SIDE, player=pair[0], other=pair[1])
        sides.append(_Side(*(row or pair)))
    return sides


async def _counts(uow: UnitOfWork, player: str) -> Counter[int]:
    return Counter((await list_of(uow.connection, player)).values())


def _check_room_for_a_friend(counts: Counter[int]) -> None:
    if counts[FRIEND] >= MOST_FRIENDS:
        sentence = f"You can have {MOST_FRIENDS} friends at most. Remove one first."
        raise refused("TOO_MANY_FRIENDS", sentence, limit=MOST_FRIENDS)


async def _check_may_ask(uow: UnitOfWork, own: _Side) -> None:
    """Nothing here depends on whether the other has blocked the player."""
    if (again := own.asked_at + ASK_AGAIN_MS) > uow.now:
        sentence = (
            f"You can ask the same player once in {ASK_AGAIN_MS // _DAY_MS} days. They can still ask you."
        )
        raise refused("ASKED_RECENTLY", sentence, until_ms=again)
    _check_room_for_a_friend(counts := await _counts(uow, own.player))
    if counts[SENT] >= MOST_SENT:
        sentence = f"You can have {MOST_SENT} friend requests waiting at most. Withdraw one first."
        raise refused("TOO_MANY_FRIEND_REQUESTS", sentence, limit=MOST_SENT)
    if (await _counts(uow, own.other))[RECEIVED] >= MOST_RECEIVED:
        raise refused("FRIEND_LIST_FULL", "That player has too many requests waiting.")
    await Allowances(uow.connection).spend(REQUESTS, own.player)
