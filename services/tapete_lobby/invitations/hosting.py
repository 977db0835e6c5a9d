"""What only the host may do at a waiting table. Each step needs the scope of its queue, and is safe to repeat."""

import json

from tapete_lobby.errors import forbidden, refused
from tapete_lobby.invitations.choices import check_waiting
from tapete_lobby.invitations.seat_plan import seat_plan
from tapete_lobby.invitations.waiting_table import WaitingTable
from tapete_lobby.model.invitations import Standing
from tapete_lobby.model.tickets import Reason, Stage, Ticket
from tapete_rpc.errors import TapeteError, invalid
from tapete_rules import GAMES


async def remove_guest(table: WaitingTable, host: str, guest: str) -> None:
    _check_host(table, host)
    if guest == host:
        raise invalid("player_id", "You cannot remove yourself. Leave the table, or close it.")
    if place := table.place_of(guest):
        check_waiting(table)
        await table.send_away(place, Reason.REMOVED)


async def close(table: WaitingTable, host: str) -> None:
    _check_host(table, host)
    if not table.invitation.closed:
        check_waiting(table)
        for ticket in await table.tickets():
            table.uow.refund(ticket, Reason.TABLE_CLOSED)
        table.invitation.closed = True
        table.touch()


async def start(table: WaitingTable, host: str, seats: int, fill_with_bots: bool) -> None:
    """Shrink the table's terms to those who are here. It is then full, and this same write decides it."""
    _check_host(table, host)
    invitation = table.invitation
    if invitation.table_id:
        return
    check_waiting(table)
    tickets, seats = await table.tickets(), seats or invitation.seats
    if fill_with_bots and invitation.stake:
        raise invalid("fill_with_bots", "Bots play for no stake, and this table is for coins.")
    bot_seats = max(seats - len(tickets), 0) if fill_with_bots else invitation.bot_seats
    if seats != invitation.seats:
        _check_short(table, tickets, seats)
    if table.rows[host].standing != Standing.HERE:
        raise _cannot_start("host_away", "Join the table again before you start it.")
    are_here = all(each.stage == Stage.QUEUED and each.attended_until > table.uow.now for each in tickets)
    if len(tickets) + bot_seats != seats or not are_here:
        sentence = f"{len(table.present)} players are here, and that table is for {seats - bot_seats}."
        raise _cannot_start("players", sentence)
    _shrink(table, tickets, seats, bot_seats)
    if seat_plan(table.present, seats) is None:
        raise _cannot_start("partners_apart", "The chosen seats part two players who asked to be partners.")


def _shrink(table: WaitingTable, tickets: list[Ticket], seats: int, bot_seats: int) -> None:
    invitation = table.invitation
    invitation.started_short |= seats < invitation.seats
    invitation.seats, invitation.bot_seats, invitation.waits_for_start = seats, bot_seats, False
    for ticket in tickets:
        ticket.seats, ticket.bot_seats = seats, bot_seats
    for place in table.places:
        if place.standing == Standing.AWAY:
            table.vacate(place)
        if place.seat is not None and place.seat >= seats:
            place.seat = None
        if not invitation.in_pairs:
            place.partner = ""
    table.touch()


def _check_short(table: WaitingTable, tickets: list[Ticket], seats: int) -> None:
    invitation, game = table.invitation, GAMES[table.invitation.game]
    if seats > invitation.seats or seats not in game.seats:
        sentence = f"{game.name} is for {game.seat_counts()} seats, and this table has {invitation.seats}."
        raise invalid("seats", sentence)
    needed = game.oldest_version(seats, json.loads(invitation.options))
    if any(ticket.rules < needed for ticket in tickets):
        raise _cannot_start("old_client", f"A player's app is too old for {game.name} with {seats} seats.")
    guests = [place for place in table.present if place.player != invitation.host]
    if invitation.stake and not all(0 < place.fewest_seats <= seats for place in guests):
        raise _cannot_start(
            "not_agreed", f"Every guest must first agree to play for coins with {seats} seats."
        )


def _check_host(table: WaitingTable, player: str) -> None:
    if player != table.invitation.host:
        raise forbidden("NOT_HOST", "Only the table's host can do that.")


def _cannot_start(why: str, sentence: str) -> TapeteError:
    return refused("CANNOT_START", sentence, why=why)
