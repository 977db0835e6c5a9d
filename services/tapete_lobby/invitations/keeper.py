"""Keeping invitations true to their queues' tickets, saving them, and deleting those that have expired."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial

import sqlalchemy as sa
from prometheus_client import Counter

from tapete_lobby.invitations.waiting_table import WaitingTable, load_tables
from tapete_lobby.model.invitations import UNATTENDED_MS, Invitation, Standing
from tapete_lobby.model.tickets import INVITED, Reason, Stage, Ticket
from tapete_lobby.storage import schema
from tapete_lobby.storage.followers import Followers
from tapete_lobby.storage.scopes import of_queue
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_rules import GAMES
from tapete_runtime.service import ServiceRuntime

SWEEP_S = 30
_MOST_SWEPT = 100
_DUE = (
    sa.select(schema.invitations.c.id)
    .where(schema.invitations.c.due_at <= sa.bindparam("now"))
    .limit(_MOST_SWEPT)
)
_CHANGES = Counter(
    "tapete_invitations", "Private tables that were opened, started, closed, or that expired.", ["event"]
)


class InvitationKeeper:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._runtime = runtime
        self.followers = Followers(runtime, schema.invitations)

    async def settle(self, uow: UnitOfWork) -> dict[str, WaitingTable]:
        """The invitations of the queues that are being matched, brought up to date with their tickets."""
        tables = await load_tables(uow, [each for each in uow.queues_to_match if each.startswith(INVITED)])
        if not tables:
            return tables
        tickets = defaultdict(list)
        for ticket in uow.tickets.known.values():
            if uow.tickets.stored(ticket.id).get("stage", Stage.HOLDING) < Stage.SEATED:
                tickets[ticket.queue].append(ticket)
        blocks = await uow.blocks_of([place.player for table in tables.values() for place in table.places])
        for queue, table in tables.items():
            if table.invitation.due_at <= uow.now:
                continue
            _follow_tickets(table, tickets[queue])
            if table.invitation.is_waiting and (game := GAMES.get(table.invitation.game)) and not game.room:
                await _part_blocked(table, blocks)
        return tables

    async def save(self, uow: UnitOfWork, tables: Collection[WaitingTable]) -> None:
        if not tables:
            return
        moved = {place.invitation for place in uow.places.changed()}
        news = []
        for invitation in (table.invitation for table in tables):
            stored = uow.invitations.stored(invitation.id)
            if invitation.id in moved or vars(invitation) != {**stored, "due_at": invitation.due_at}:
                invitation.version, invitation.changed_at = invitation.version + 1, uow.now
                news.append(invitation.id)
            if not stored:
                _count(uow, "opened")
            if not invitation.is_waiting and (not stored or Invitation(**stored).is_waiting):
                _count(uow, "closed" if invitation.closed else "started")
        await uow.invitations.save()
        await uow.places.save(
            [key for key, each in uow.places.known.items() if each.standing == Standing.LEFT]
        )
        self.followers.tell(uow.connection, news)

    def sweep(self, store: LobbyStore) -> None:
        """Start the job that deletes expired invitations. It takes their scopes, since a Join may be reviving one."""

        async def delete_expired_invitations() -> None:
            await self._delete_expired(store)

        self._runtime.every(SWEEP_S, delete_expired_invitations)

    async def _delete_expired(self, store: LobbyStore) -> None:
        while True:
            async with store.read() as uow:
                due = [row.id for row in await uow.connection.rows(_DUE, now=uow.now)]
            if due:
                await store.transact(list(map(of_queue, due)), partial(self._delete, due))
            if len(due) < _MOST_SWEPT:
                return

    async def _delete(self, queues: list[str], uow: UnitOfWork) -> None:
        found = await load_tables(uow, queues)
        due = {queue: table for queue, table in found.items() if table.invitation.due_at <= uow.now}
        for table in due.values():
            if table.invitation.is_waiting:
                _count(uow, "expired")
        await uow.invitations.save(without=due)
        await uow.places.save(without=[place.id for table in due.values() for place in table.rows.values()])
        self.followers.tell(uow.connection, list(due))


def _follow_tickets(table: WaitingTable, tickets: list[Ticket]) -> None:
    """`tickets` are those that were unseated as this transaction began, and its new ones."""
    if not tickets:
        return
    invitation = table.invitation
    waiting = {ticket.player: ticket for ticket in tickets if ticket.is_waiting}
    # A queue is matched again when a ticket's attendance runs out, so this keeps ahead of those who attend.
    invitation.due_at = (
        max([table.uow.now, *(each.attended_until for each in waiting.values())]) + UNATTENDED_MS
    )
    if waiting:
        invitation.table_id = ""  # if it had one, that was aborted
    if not invitation.is_waiting:
        return
    gone = {each.player for each in tickets if _gives_up_place(each, invitation)} - waiting.keys()
    for place in table.places:
        ticket = waiting.get(place.player)
        place.standing = Standing.HERE if ticket and ticket.stage == Stage.QUEUED else Standing.AWAY
        if place.player in gone:
            table.vacate(place)


def _gives_up_place(ticket: Ticket, invitation: Invitation) -> bool:
    """A host who cancels gets their stake back and keeps the table, since they have other ways to end it."""
    if ticket.stage != Stage.CLOSED:
        return False
    if ticket.reason == Reason.CANCELLED or ticket.could_not_pay:
        return ticket.player != invitation.host
    return ticket.reason in (Reason.PLAYER_SUSPENDED, Reason.ACCOUNT_DELETED)


async def _part_blocked(table: WaitingTable, blocks: set[tuple[str, str]]) -> None:
    """Of two with a block between them, the one who came first stays, even while away."""
    staying: list[str] = []
    for place in table.places:
        if any((place.player, other) in blocks for other in staying):
            await table.send_away(place, Reason.BLOCKED)
        else:
            staying.append(place.player)


def _count(uow: UnitOfWork, event: str) -> None:
    uow.connection.after_commit.append(_CHANGES.labels(event).inc)
