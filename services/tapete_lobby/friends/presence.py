"""What players are doing, as their friends are shown it, and hiding that."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from tapete.v1 import friends_pb2 as pb
from tapete_lobby.friends.changes import PresenceChanges
from tapete_lobby.friends.schema import online_players, presences
from tapete_lobby.model.players import present
from tapete_lobby.model.tickets import Stage
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.schema import planned_tables, tickets
from tapete_lobby.storage.unit_of_work import UnitOfWork, one_of
from tapete_runtime.db.statements import Connection, among

REAPPEARANCES = Limit("presence_shown_per_hour", 20, 3_600_000)
"""Hiding is never refused."""

_STORED = (
    sa.select(
        presences,
        sa.exists().where(online_players.c.player == presences.c.id).label("online"),
        tickets.c.game,
        sa.select(planned_tables.c.id)
        .where(planned_tables.c.id == tickets.c.table_id, ~planned_tables.c.private)
        .scalar_subquery()
        .label("public_table"),
    )
    .select_from(presences)
    .outerjoin(tickets, sa.and_(tickets.c.player == presences.c.id, one_of(tickets.c.stage, Stage.SEATED)))
    .where(among(presences.c.id, "ids"))
)


class Presence(NamedTuple):
    state: pb.PresenceState.ValueType
    game: str = ""
    table_id: str = ""


OFFLINE, ONLINE = Presence(pb.PRESENCE_STATE_OFFLINE), Presence(pb.PRESENCE_STATE_ONLINE)


class Status(NamedTuple):
    """A player's presence, with their row of `presences`."""

    presence: Presence = OFFLINE
    hidden: bool = False
    version: int = 0
    list_version: int = 0


async def statuses_of(connection: Connection, players: Collection[str]) -> dict[str, Status]:
    found = dict.fromkeys(players, Status())
    for row in await connection.rows(_STORED, ids=players):
        presence = ONLINE if row.online and not row.hidden else OFFLINE
        if row.game and not row.hidden:
            presence = Presence(pb.PRESENCE_STATE_PLAYING, row.game, row.public_table or "")
        found[row.id] = Status(presence, bool(row.hidden), row.version, row.list_version)
    return found


def shown(player: str, state: pb.FriendState.ValueType, presence: Presence | None) -> pb.Friend:
    if presence is None:
        return pb.Friend(player_id=player, state=state)
    doing = pb.Presence(state=presence.state, game=presence.game, table_id=presence.table_id)
    return pb.Friend(player_id=player, state=state, presence=doing)


async def set_hidden(uow: UnitOfWork, player: str, changes: PresenceChanges, hidden: bool) -> None:
    """It needs the player's scope."""
    present(await uow.players.get(player))
    if (await statuses_of(uow.connection, [player]))[player].hidden != hidden:
        if not hidden:
            await Allowances(uow.connection).spend(REAPPEARANCES, player)
        await uow.connection.upsert(presences, [{"id": player, "hidden": hidden}])
        await changes.note(uow.connection, [player])
