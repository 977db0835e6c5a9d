"""What a Join does to an invitation: making one, taking a place at one, or coming back to a place."""

from tapete.v1.lobby_pb2 import JoinRequest
from tapete_lobby.errors import refused
from tapete_lobby.invitations.waiting_table import WaitingTable, unknown_invitation, waiting_for
from tapete_lobby.model.invitations import UNATTENDED_MS, Invitation, Place, Standing
from tapete_lobby.model.tickets import Ticket
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import TapeteError

MOST_PLACES = 5
"""A player's, at tables that wait. Every table has a place, so this bounds their invitations too."""
_MANAGING_LEVEL = 2


def open_table(uow: UnitOfWork, request: JoinRequest, ticket: Ticket) -> WaitingTable:
    """For the ticket of its host."""
    can_manage = request.support.level >= _MANAGING_LEVEL or request.host.wait_for_start
    invitation = Invitation(
        id=ticket.queue,
        host=ticket.player if can_manage else "",
        game=ticket.game,
        stake=ticket.stake,
        seats=ticket.seats,
        bot_seats=ticket.bot_seats,
        options=ticket.options,
        waits_for_start=request.host.wait_for_start,
        due_at=uow.now + UNATTENDED_MS,
    )
    return WaitingTable(uow, uow.invitations.add(invitation), {})


def check_welcome(table: WaitingTable, player: str, requeued_from: str) -> None:
    """`requeued_from` is the table that the player is coming back from, if any."""
    invitation, place = table.invitation, table.rows.get(player)
    if invitation.closed or invitation.table_id not in ("", requeued_from):
        raise unknown_invitation()
    if place and place.standing == Standing.REMOVED:
        raise refused("REMOVED_FROM_TABLE", "The host has removed you from that table.")
    if invitation.started_short and invitation.stake and not table.place_of(player):
        raise unknown_invitation()  # they were invited to a larger table, and have not agreed to this one
    if invitation.host and not table.place_of(player) and _is_full(table):
        raise table_full()


async def arrive(table: WaitingTable, ticket: Ticket) -> None:
    """For a ticket that has passed every check."""
    uow, player = table.uow, ticket.player
    if (place := table.place_of(player)) is None:
        for other in (await waiting_for(uow, player))[: 1 - MOST_PLACES]:
            other.vacate(other.rows[player])
        was_full = _is_full(table)
        came_at = max([uow.now, *(each.came_at + 1 for each in table.places)])
        place = table.rows[player] = uow.places.add(
            Place(id=f"{ticket.queue}:{player}", invitation=ticket.queue, player=player, came_at=came_at)
        )
        place.standing = Standing.AWAY
        if was_full:
            here = {each.player for each in await table.tickets()}
            table.vacate(next(each for each in table.places if each.player not in here))
    place.partner = ticket.partner or place.partner
    table.invitation.table_id = ""
    table.touch()


def table_full() -> TapeteError:
    return refused("TABLE_FULL", "That table has no seat left.")


def _is_full(table: WaitingTable) -> bool:
    return len(table.places) >= table.invitation.seats - table.invitation.bot_seats
