"""The working set of one transaction: players, tickets and planned tables, and the steps that tickets take."""

from collections.abc import Collection

import sqlalchemy as sa

from tapete_lobby.model.players import Player
from tapete_lobby.model.tickets import KEPT_MS, PlannedTable, Progress, Reason, Stage, Ticket
from tapete_lobby.storage import schema
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import blocks, closed_tickets, planned_tables, tickets
from tapete_runtime.clock import now_ms
from tapete_runtime.db.statements import Connection, among


def one_of(column: sa.ColumnElement[int], *values: int) -> sa.ColumnElement[bool]:
    """Spelt out in the statement, which can then stay prepared."""
    return column.in_([sa.literal_column(str(int(value))) for value in values])


def _live_or_closed(live: str, closed: str) -> sa.Executable:
    return sa.union_all(
        sa.select(tickets).where(among(tickets.c[live], "live")),
        sa.select(closed_tickets).where(among(closed_tickets.c[closed], "closed")),
    )


WAITING = one_of(tickets.c.stage, Stage.HOLDING, Stage.QUEUED)
UNSEATED = one_of(tickets.c.stage, Stage.HOLDING, Stage.QUEUED, Stage.OPENING)
UNOPENED = one_of(planned_tables.c.progress, Progress.OPENING, Progress.ABORTING)

_BY_ID = _live_or_closed("id", "id")
_BY_TABLE = _live_or_closed("table_id", "table_id")
_BY_PLAYER_OR_REQUEST = _live_or_closed("player", "request")
_IN_QUEUES = sa.select(tickets).where(UNSEATED, among(tickets.c.queue, "queues"))
_BLOCKS = sa.select(blocks).where(among(blocks.c.player, "players"))
_PAUSED = sa.select(schema.paused_games)


class UnitOfWork:
    """The players, tickets and planned tables that one transaction has loaded, and its changes to them.

    Changes are saved only inside `LobbyStore.write`.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.now = now_ms()
        self.players = Repository(connection, schema.players, Player)
        self.tickets = Repository(connection, tickets, Ticket)
        self.tables = Repository(connection, planned_tables, PlannedTable)
        self.queues_to_match: set[str] = set()
        """The queues in which tables may be decided before the commit."""
        self.ended_tables: set[str] = set()
        self.released: set[str] = set()
        self.bar_changes: set[str] = set()

    async def tickets_by_id(self, ids: Collection[str]) -> list[Ticket]:
        return await self.tickets.load(_BY_ID, live=ids, closed=ids)

    async def tickets_that_sat_at(self, table_id: str) -> list[Ticket]:
        sat = await self.tickets.load(_BY_TABLE, live=[table_id], closed=[table_id])
        return [ticket for ticket in sat if ticket.stage >= Stage.SEATED]

    async def tickets_of(self, players: Collection[str], requests: Collection[str] = ()) -> list[Ticket]:
        """The players' live tickets, and the closed ones that answered these requests."""
        return await self.tickets.load(_BY_PLAYER_OR_REQUEST, live=players, closed=requests)

    async def queues(self, names: Collection[str]) -> dict[str, list[Ticket]]:
        """The tickets of each that are not yet seated, this transaction's own included, in their order."""
        await self.tickets.load(_IN_QUEUES, queues=names)
        queues: dict[str, list[Ticket]] = {name: [] for name in names}
        for ticket in sorted(self.tickets.known.values(), key=lambda each: each.queued_at):
            if ticket.stage < Stage.SEATED and ticket.queue in queues:
                queues[ticket.queue].append(ticket)
        return queues

    async def blocks_of(self, players: Collection[str]) -> set[tuple[str, str]]:
        """Each pair both ways round."""
        rows = await self.connection.rows(_BLOCKS, players=players) if players else []
        return {pair for player, other in rows for pair in ((player, other), (other, player))}

    async def paused_games(self) -> set[str]:
        return {row.id for row in await self.connection.rows(_PAUSED)}

    def enqueue(self, ticket: Ticket) -> None:
        ticket.stage, ticket.table_id = Stage.QUEUED, ""
        self.queues_to_match.add(ticket.queue)

    def finish(self, ticket: Ticket) -> None:
        """Its table has logged it, so the hold is now the table's to close."""
        self._close(ticket, Reason.FINISHED)

    def refund(self, ticket: Ticket, reason: str) -> None:
        """Only for a ticket with no table, or one whose table is known to be aborted."""
        if ticket.stake:
            self.released.add(ticket.id)
        ticket.table_id = ""
        self.queues_to_match.add(ticket.queue)
        self._close(ticket, reason)

    def withdraw(self, ticket: Ticket, reason: Reason) -> None:
        """Refund it now if it waits. If its table is being opened, refund it should that be aborted."""
        if ticket.is_waiting:
            self.refund(ticket, reason)
        elif ticket.stage == Stage.OPENING:
            ticket.reason = reason

    async def withdraw_player(self, player: str, reason: Reason) -> None:
        for ticket in await self.tickets_of([player]):
            self.withdraw(ticket, reason)

    def note_bar_change(self, player: Player) -> None:
        player.bar_version += 1
        self.bar_changes.add(player.id)

    async def save(self) -> list[Ticket]:
        """Gives the tickets that changed."""
        changed = self.tickets.changed()
        for ticket in changed:
            ticket.version += 1
        closed = {ticket.id: vars(ticket) for ticket in changed if ticket.stage == Stage.CLOSED}
        await self.tickets.save(without=closed.keys())
        await self.connection.insert(closed_tickets, list(closed.values()))
        await self.connection.upsert(schema.releases, [{"id": hold} for hold in self.released])
        await self.connection.upsert(schema.bar_changes, [{"id": player} for player in self.bar_changes])
        await self.tables.save(without=self.ended_tables)
        await self.players.save()
        return changed

    def _close(self, ticket: Ticket, reason: str) -> None:
        ticket.stage, ticket.reason, ticket.due_at = Stage.CLOSED, reason, self.now + KEPT_MS
