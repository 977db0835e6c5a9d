"""What any player may do at a waiting table. Each step needs the scope of its queue, and is safe to repeat."""

from tapete_lobby.errors import refused
from tapete_lobby.invitations.waiting_table import WaitingTable, load_table, unknown_invitation
from tapete_lobby.model.tickets import Reason
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rpc.errors import invalid


async def own_table(uow: UnitOfWork, queue: str, player: str) -> WaitingTable:
    """In any state. A right code is refused as a wrong one is, so that this is no way to guess codes."""
    table = await load_table(uow, queue)
    if table is None or not table.place_of(player):
        raise unknown_invitation()
    return table


def check_waiting(table: WaitingTable) -> None:
    if not table.invitation.is_waiting:
        raise unknown_invitation()


def choose_seat(table: WaitingTable, player: str, seat: int | None) -> None:
    if table.rows[player].seat == seat:
        return
    check_waiting(table)
    if seat is not None:
        if not 0 <= seat < table.invitation.seats:
            raise invalid("seat", f"That table's seats are 0 to {table.invitation.seats - 1}.")
        if any(place.seat == seat for place in table.places):
            raise refused("SEAT_TAKEN", "Another player has chosen that seat.")
    table.rows[player].seat = seat
    table.touch()


def allow_short_start(table: WaitingTable, player: str, fewest_seats: int) -> None:
    if table.rows[player].fewest_seats == fewest_seats:
        return
    check_waiting(table)
    if not 0 <= fewest_seats <= table.invitation.seats:
        raise invalid("fewest_seats", f"fewest_seats is from 0 to {table.invitation.seats}.")
    table.rows[player].fewest_seats = fewest_seats
    table.touch()


async def leave(table: WaitingTable, player: str) -> None:
    if not table.invitation.closed:
        check_waiting(table)
        await table.send_away(table.rows[player], Reason.CANCELLED)
