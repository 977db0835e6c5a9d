"""From a ticket to a match in play."""

import asyncio
import contextlib
import hashlib
import secrets
from collections.abc import Callable
from contextlib import aclosing

from tapete.v1 import lobby_pb2 as pb
from tapete.v1.table_pb2 import PHASE_GATHERING
from tapete.v1.wallet_pb2 import GetBalanceRequest
from tapete_client.connection import Connection
from tapete_client.support import client_support
from tapete_client.table import MoveRefused, Table
from tapete_log.table_log import NOT_READY
from tapete_rpc.errors import TapeteError

OnTicket = Callable[[pb.Ticket], object]

_PAYMENT_POLLS, _PAYMENT_POLL_SECONDS = 30, 0.1


class TicketClosed(Exception):
    """The ticket was cancelled or expired before it had a table. Its stake comes back."""

    def __init__(self, ticket: pb.Ticket) -> None:
        state = pb.TicketState.Name(ticket.state).removeprefix("TICKET_STATE_").lower()
        why = f": {ticket.cancel_reason.replace('_', ' ').lower()}" if ticket.cancel_reason else ""
        super().__init__(f"The ticket for {ticket.game} is {state}{why}.")
        self.ticket = ticket


async def join(connection: Connection, request: pb.JoinRequest, on_ticket: OnTicket | None) -> Table:
    """If another seat never turns up, the table is voided and this queues again, with a seed that is still secret."""
    request.support.CopyFrom(client_support())
    while True:
        seed = secrets.token_bytes(32)
        request.request_id, request.seed_hash = secrets.token_urlsafe(16), hashlib.sha256(seed).digest()
        try:
            ticket = await _wait_for_table(connection, request, on_ticket)
        except TapeteError as error:
            if error.reason == "INSUFFICIENT_COINS" and await _is_paid(
                connection, int(error.metadata["cost"])
            ):
                continue
            raise
        table = await sit(connection, ticket.table_id, seed)
        if not (table.ending and table.ending.void_reason == NOT_READY):
            return table
        request.requeue_table_id = table.id


async def sit(connection: Connection, table_id: str, seed: bytes) -> Table:
    """The seed is revealed only once the table has shown its commitment."""
    table = Table(connection, table_id, seed=seed)
    try:
        await table.described()
        if table.latest.phase == PHASE_GATHERING and table.seat in table.latest.waiting_for:
            await _say_ready(table)
        await table.started()
    except BaseException:
        table.close()
        raise
    return table


async def _is_paid(connection: Connection, cost: int) -> bool:
    """A match is paid a moment after it ends, so the coins for the next may be on their way."""
    for _ in range(_PAYMENT_POLLS):
        balance = (await connection.call(connection.wallet.GetBalance, GetBalanceRequest())).balance
        if balance.available >= cost or not balance.held:
            return balance.available >= cost
        await asyncio.sleep(_PAYMENT_POLL_SECONDS)
    return False


async def _say_ready(table: Table) -> None:
    try:
        await table.ready()
    except MoveRefused as refusal:
        if refusal.code not in ("ready_too_late", "match_over"):
            raise


async def _wait_for_table(
    connection: Connection, request: pb.JoinRequest, on_ticket: OnTicket | None
) -> pb.Ticket:
    ticket = pb.Ticket()
    try:
        async with aclosing(connection.follow(connection.lobby.Join, lambda: request)) as responses:
            async for response in responses:
                ticket = response.ticket
                if on_ticket:
                    on_ticket(ticket)
    except asyncio.CancelledError:
        if ticket.id:  # otherwise it expires by itself
            with contextlib.suppress(TapeteError, TimeoutError):
                cancel = connection.call(
                    connection.lobby.CancelTicket, pb.CancelTicketRequest(ticket_id=ticket.id)
                )
                await asyncio.wait_for(cancel, 2)
        raise
    if not ticket.table_id:
        raise TicketClosed(ticket)
    return ticket
