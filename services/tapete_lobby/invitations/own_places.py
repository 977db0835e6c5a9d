"""A player's places, for when they delete their account, block someone, or download their data."""

from typing import Any

from tapete_lobby.invitations.waiting_table import tables_of, waiting_for
from tapete_lobby.model.invitations import Standing
from tapete_lobby.model.tickets import Reason
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_runtime.db.statements import Connection


async def erase(uow: UnitOfWork, player: str) -> None:
    for table in await tables_of(uow, player):
        await table.send_away(table.rows[player], Reason.ACCOUNT_DELETED)
        for place in table.places:
            if place.partner == player:
                place.partner = ""


async def part(uow: UnitOfWork, player: str) -> None:
    """After this player has made a block. Matching a table's queue sends away whichever of the two came later."""
    for table in await waiting_for(uow, player):
        table.touch()


async def own_data(connection: Connection, player: str) -> dict[str, Any]:
    places = [
        (table.invitation, table.rows[player]) for table in await tables_of(UnitOfWork(connection), player)
    ]
    return {
        "private_tables": [
            {
                "code": invitation.code,
                "game": invitation.game,
                "stake": invitation.stake,
                "is_host": invitation.host == player,
                "was_removed": place.standing == Standing.REMOVED,
                "came_ms": place.came_at,
                "seat": place.seat,
                "partner_id": place.partner,
                "fewest_seats": place.fewest_seats,
            }
            for invitation, place in places
        ]
    }
