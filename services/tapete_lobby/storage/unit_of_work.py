"""The working set of one transaction: players, tickets and planned tables, and the steps that tickets take."""

from collections.abc import Collection

import sqlalchemy as sa

from tapete.v1.notifications_pb2 import Notification
from tapete_lobby.model.invitations import Invitation, Place
from tapete_lobby.model.pauses import Pauses
from tapete_lobby.model.players import Player, folded
from tapete_lobby.model.tickets import KEPT_MS, PlannedTable, Progress, Reason, Stage, Ticket
from tapete_lobby.model.tournaments import LiveTournament, TournamentRow
from tapete_lobby.storage import schema, scopes
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import blocks, closed_tickets, planned_tables, tickets
from tapete_log.tournaments.steps import Step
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
_UNOPENED_BY_ID = sa.select(planned_tables).where(UNOPENED, among(planned_tables.c.id, "ids"))
_in_order = sa.select(tickets.c.id).where(among(tickets.c.id, "ids")).order_by(tickets.c.id).with_for_update()
_DELETE_TICKETS = tickets.delete().where(tickets.c.id.in_(_in_order)).returning(tickets.c.id)
_PAUSED = sa.select(schema.paused_games)


class UnitOfWork:
    """The players, tickets and planned tables that one transaction has loaded, and its changes to them.

    Changes are saved only inside `LobbyStore.transact` and `write`. `held` is its scopes, or None for the whole store.
    """

    def __init__(self, connection: Connection, held: set[str] | None = None) -> None:
        self.connection = connection
        self._held = held
        self.now = now_ms()
        self.players = Repository(connection, schema.players, Player)
        self.tickets = Repository(connection, tickets, Ticket)
        self.tables = Repository(connection, planned_tables, PlannedTable)
        self.invitations = Repository(connection, schema.invitations, Invitation)
        self.places = Repository(connection, schema.places, Place)
        self.tournaments = Repository(connection, schema.tournaments, TournamentRow)
        self.live_tournaments: dict[str, LiveTournament] = {}
        """These four are saved as their queues are matched."""
        self.queues_to_match: set[str] = set()
        """The queues in which tables may be decided before the commit."""
        self.ended_tables: set[str] = set()
        self.released: set[str] = set()
        self.bar_changes: set[str] = set()
        self.guarded_players: set[str] = set()
        """Loaded players whose versions are to be raised even if they have not changed."""
        self.notifications: list[tuple[str, Notification]] = []
        self.erased: set[str] = set()
        self.parted: set[tuple[str, str]] = set()
        """The players, and the pairs of player and sender, whose notifications go as this write ends."""
        self._loaded_queues: set[str] = set()

    def need(self, *needed: str) -> None:
        """Have the write start again unless it holds these scopes. `save` asks for those of tickets and tables."""
        if self._held is not None and not self._held.issuperset(needed):
            raise scopes.Overlap(needed)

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
        if not self._loaded_queues.issuperset(names):
            await self.tickets.load(_IN_QUEUES, queues=names)
            self._loaded_queues.update(names)
        queues: dict[str, list[Ticket]] = {name: [] for name in names}
        for ticket in sorted(self.tickets.known.values(), key=lambda each: each.queued_at):
            if ticket.stage < Stage.SEATED and ticket.queue in queues:
                queues[ticket.queue].append(ticket)
        return queues

    async def blocks_of(self, players: Collection[str]) -> set[tuple[str, str]]:
        """Each pair both ways round."""
        rows = await self.connection.rows(_BLOCKS, players=players) if players else []
        return {pair for player, other in rows for pair in ((player, other), (other, player))}

    async def pauses(self) -> Pauses:
        return Pauses(row.id for row in await self.connection.rows(_PAUSED))

    async def end_tables(self, table_ids: Collection[str]) -> None:
        if table_ids:
            await self.tables.load(_UNOPENED_BY_ID, ids=table_ids)  # so that `save` knows their queues
            self.ended_tables.update(table_ids)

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

    def withdraw(self, ticket: Ticket, reason: str) -> None:
        """Refund it now if it waits. If its table is being opened, refund it should that be aborted."""
        if ticket.is_waiting:
            self.refund(ticket, reason)
        elif ticket.stage == Stage.OPENING:
            ticket.reason = reason

    async def withdraw_player(self, player: str, reason: Reason) -> None:
        for ticket in await self.tickets_of([player]):
            self.withdraw(ticket, reason)

    def advance(self, tournament: LiveTournament, step: Step) -> None:
        tournament.state.apply(step)
        tournament.new_steps.append(step)
        self.queues_to_match.add(tournament.queue)

    def notify(self, player: str, notification: Notification) -> None:
        """It is put into the player's inbox as this write ends, so it is told once if the write commits."""
        self.notifications.append((player, notification))

    def note_bar_change(self, player: Player) -> None:
        self.need(scopes.ACCOUNTS)
        player.bar_version += 1
        self.bar_changes.add(player.id)

    async def save(self) -> list[Ticket]:
        """Gives the tickets whose streams have something new to show.

        Rows that no scope guards are locked in one order, players and then tickets, so writes cannot deadlock.
        """
        changed = self.tickets.changed()
        self._need_queues(changed)
        self.guarded_players.update(each.player for each in changed if not self.tickets.stored(each.id))
        await self._save_players()
        for ticket in changed:
            ticket.version += 1
        await self._move_closed([ticket for ticket in changed if ticket.stage == Stage.CLOSED])
        await self.connection.upsert(tickets, [vars(each) for each in changed if each.stage != Stage.CLOSED])
        await self.connection.upsert(schema.releases, [{"id": hold} for hold in self.released])
        await self.connection.upsert(schema.bar_changes, [{"id": player} for player in self.bar_changes])
        await self.tables.save(without=self.ended_tables)
        return [ticket for ticket in changed if self._is_news(ticket)]

    def _need_queues(self, changed: list[Ticket]) -> None:
        queues = {table.queue for table in self.tables.changed()}
        for key in self.ended_tables:
            if (stored := self.tables.stored(key)) and stored["progress"] != Progress.LIVE:
                queues.add(stored["queue"])
        for ticket in changed:
            if self.tickets.stored(ticket.id).get("stage") != Stage.SEATED:
                queues.add(ticket.queue)
            elif ticket.stage != Stage.CLOSED and self._held is not None:
                raise AssertionError("A write by scopes can only close a seated ticket.")
        self.need(*map(scopes.of_queue, queues))

    async def _save_players(self) -> None:
        """0.1.0 raises no version. But its writes overlap none of ours, and a version is read in the same write."""
        ids = self.guarded_players | {player.id for player in self.players.changed()}
        players = [self.players.known[key] for key in sorted(ids)]
        for player in players:
            player.version, player.folded_name = player.version + 1, folded(player.name)
        if not await self.connection.upsert_versions(schema.players, list(map(vars, players))):
            raise scopes.Overlap

    async def _move_closed(self, closed: list[Ticket]) -> None:
        """A seated ticket that another write has finished meanwhile is left as that one stored it."""
        if closed:
            deleted = {
                row.id for row in await self.connection.rows(_DELETE_TICKETS, ids=[t.id for t in closed])
            }
            own = [vars(each) for each in closed if each.id in deleted or not self.tickets.stored(each.id)]
            await self.connection.insert(closed_tickets, own)

    def _is_news(self, ticket: Ticket) -> bool:
        before = self.tickets.stored(ticket.id)
        if not before or before["stage"] >= Stage.SEATED:
            return False
        return ticket.stage >= Stage.SEATED or any(
            before[name] != getattr(ticket, name) for name in ("starts_at", "stake")
        )

    def _close(self, ticket: Ticket, reason: str) -> None:
        ticket.stage, ticket.reason, ticket.due_at = Stage.CLOSED, reason, self.now + KEPT_MS
