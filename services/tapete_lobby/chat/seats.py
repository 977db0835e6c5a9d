"""Who sits or sat at a table, as far as the lobby's tickets still tell."""

import sqlalchemy as sa

from tapete_lobby.model.tickets import Stage, Ticket
from tapete_lobby.storage.schema import closed_tickets, tickets
from tapete_lobby.storage.unit_of_work import UnitOfWork

_AT_TABLE = sa.union_all(
    *(
        sa.select(table).where(
            table.c.table_id == sa.bindparam("table"), table.c.player == sa.bindparam("player")
        )
        for table in (tickets, closed_tickets)
    )
)


async def ticket_at(uow: UnitOfWork, table_id: str, player: str) -> Ticket | None:
    """The ticket that seated the player there. It is kept for a day after the match."""
    found = await uow.tickets.load(_AT_TABLE, table=table_id, player=player)
    return next((ticket for ticket in found if ticket.stage >= Stage.SEATED), None)
