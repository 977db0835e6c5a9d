"""The queues of private tables and rematches, whose tickets all carry the table's terms."""

from dataclasses import replace

from tapete_lobby.errors import not_found, refused
from tapete_lobby.invitations.arrivals import table_full
from tapete_lobby.invitations.waiting_table import load_table, unknown_invitation
from tapete_lobby.model.codes import CodeFormat
from tapete_lobby.model.tickets import INVITED, REMATCH, Ticket
from tapete_lobby.storage.allowances import Allowances, Limit
from tapete_lobby.storage.scopes import of_player
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rules import GAMES

WRONG_CODES = Limit("wrong_invitation_codes", 10, 10 * 60_000)

_FORMAT = CodeFormat(6)


def new_queue() -> str:
    return INVITED + _FORMAT.new()


async def unused_queue(uow: UnitOfWork, queue: str) -> str:
    """This one, unless it has an invitation or someone waits in it."""
    while await uow.invitations.get(queue) or await waiting_in(uow, queue):
        queue = new_queue()
    return queue


def queue_of(code: str) -> str:
    """Empty if that is no code."""
    code = _FORMAT.read(code)
    return INVITED + code if code else ""


async def waiting_in(uow: UnitOfWork, queue: str) -> list[Ticket]:
    return (await uow.queues([queue]))[queue]


async def terms_under(uow: UnitOfWork, code: str) -> Ticket | None:
    """The caller counts a wrong guess."""
    if queue := queue_of(code):
        if (table := await load_table(uow, queue)) and table.invitation.is_waiting:
            return table.invitation.terms()
        if waiting := await waiting_in(uow, queue):  # it is opening, or dates from before the upgrade
            return waiting[0]
    return None


async def invited_terms(uow: UnitOfWork, allowances: Allowances, player: str, code: str) -> Ticket:
    """The caller commits `allowances` even if this raises, so that a wrong guess counts."""
    uow.need(of_player(player))
    await allowances.check(WRONG_CODES, player)
    if terms := await terms_under(uow, code):
        return terms
    allowances.use(WRONG_CODES, player)
    raise unknown_invitation()


async def rematch_terms(uow: UnitOfWork, player: str, table_id: str) -> Ticket:
    sat = await uow.tickets_that_sat_at(table_id) if table_id else []
    own = next((ticket for ticket in sat if ticket.player == player), None)
    if own is None:
        raise not_found("UNKNOWN_TABLE", "You have not sat at that table in the last day.")
    if GAMES[own.game].room and not own.is_private:
        raise refused("NO_REMATCH", "A public room has no rematch. Join the next one.")
    bot_seats = own.table_size - len(sat)
    if bot_seats and own.stake:  # a player who left early has been forgotten
        raise refused("NO_REMATCH", "That match is too long ago for a rematch.")
    return replace(own, queue=REMATCH + table_id, seats=own.table_size, bot_seats=bot_seats)


async def check_has_room(uow: UnitOfWork, ticket: Ticket) -> None:
    waiting = await waiting_in(uow, ticket.queue)
    if len(waiting) >= ticket.seats - ticket.bot_seats or not all(each.is_waiting for each in waiting):
        raise table_full()
