"""Telling players of a table that they could join: a friend's, or a rematch."""

from collections.abc import Sequence

from tapete.v1.notifications_pb2 import InvitedToTable, Notification, RematchOffered
from tapete_lobby.errors import refused
from tapete_lobby.friends.friendships import are_friends
from tapete_lobby.invitations.choices import check_waiting
from tapete_lobby.invitations.waiting_table import WaitingTable
from tapete_lobby.model.invitations import UNATTENDED_MS
from tapete_lobby.model.tickets import KEPT_MS, REMATCH, Stage, Ticket
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import TapeteError

_HOUR_MS = 3_600_000
INVITATIONS = Limit("invitations_per_hour", 60, _HOUR_MS)
INVITATIONS_TO_ONE = Limit("invitations_to_a_friend_per_hour", 5, _HOUR_MS)
_INVITED = Limit("invited", 1, UNATTENDED_MS)
_REMATCH_OFFERED = Limit("rematch_offered", 1, KEPT_MS)


async def invite_friend(table: WaitingTable, player: str, friend: str) -> None:
    """It needs both players' scopes, so that it cannot cross a block."""
    uow, invitation = table.uow, table.invitation
    if not await are_friends(uow.connection, player, friend):
        raise refused("NOT_FRIENDS", "You can invite only your friends. Send anyone else the code.")
    allowances, pair = Allowances(uow.connection), f"{player}:{friend}"
    if friend in table.rows or not await _is_first(allowances, _INVITED, f"{pair}:{invitation.code}"):
        return
    check_waiting(table)
    await allowances.spend(INVITATIONS_TO_ONE, pair)
    await allowances.spend(INVITATIONS, player)
    invited = InvitedToTable(invitation_code=invitation.code, game=invitation.game, stake=invitation.stake)
    uow.notify(friend, Notification(from_player_id=player, invited_to_table=invited))


async def offer_rematch(uow: UnitOfWork, waiting: Sequence[Ticket]) -> None:
    """For the tickets of a rematch's queue. The first whose stake is held makes the offer to those not yet there."""
    new = (each for each in waiting if uow.tickets.stored(each.id).get("stage") != Stage.QUEUED)
    first = next((ticket for ticket in new if ticket.stage == Stage.QUEUED), None)
    if first is None:
        return
    allowances, table_id = Allowances(uow.connection), first.queue.removeprefix(REMATCH)
    if not await _is_first(allowances, _REMATCH_OFFERED, table_id):
        return
    sat = {ticket.player for ticket in await uow.tickets_that_sat_at(table_id)}
    # A block raises its player's version, so one that is being made now cannot miss this offer.
    uow.guarded_players.update(await uow.players.by_id(sat))
    blocks = await uow.blocks_of(sat)
    offer = RematchOffered(table_id=table_id, game=first.game, stake=first.stake)
    for player in sat - {ticket.player for ticket in waiting}:
        if (first.player, player) not in blocks:
            uow.notify(player, Notification(from_player_id=first.player, rematch_offered=offer))


async def _is_first(allowances: Allowances, once: Limit, key: str) -> bool:
    try:
        await allowances.spend(once, key)
    except TapeteError:
        return False
    return True
