"""Counting dodges, which `Player.waits_until` turns into a wait."""

from prometheus_client import Counter

from tapete_lobby.accounts.credentials import relatives_of
from tapete_lobby.model.tickets import Ticket
from tapete_lobby.storage import scopes
from tapete_lobby.storage.unit_of_work import UnitOfWork

_DODGES = Counter("tapete_dodges", "Seats that kept a public staked table from starting.", ["game"])


async def note_dodge(uow: UnitOfWork, ticket: Ticket) -> None:
    """Call it as the ticket is finished, so that a dodge counts once.

    A player may have deleted the account at the table and signed in again, so the dodge follows the credential.
    """
    uow.need(scopes.of_queue(ticket.queue))  # a join and an event may both be finishing it
    if player := await uow.players.get(ticket.player):
        if player.deleted:
            uow.need(scopes.ACCOUNTS)
        for each in (player, *(await relatives_of(uow, player) if player.deleted else ())):
            each.add_dodges(uow.now)
        uow.connection.after_commit.append(_DODGES.labels(ticket.game).inc)
