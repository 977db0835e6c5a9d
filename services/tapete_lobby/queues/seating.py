"""The last step of a transaction: in the queues that it touched, expiring tickets and deciding tables."""

import json
from functools import partial
from itertools import chain

from prometheus_client import Histogram

from tapete.v1.lobby_pb2 import BOTS_NOW
from tapete.v1.table_pb2 import TablePlan
from tapete_lobby.catalogue import Catalogue, is_rated
from tapete_lobby.invitations.keeper import InvitationKeeper
from tapete_lobby.invitations.offers import offer_rematch
from tapete_lobby.invitations.seat_plan import seat_plan
from tapete_lobby.invitations.waiting_table import WaitingTable
from tapete_lobby.model.lineups import Lineup
from tapete_lobby.model.players import Player, new_id
from tapete_lobby.model.tickets import CLAIM_MS, REMATCH, TOURNAMENT, PlannedTable, Reason, Stage, Ticket
from tapete_lobby.queues.busy_queues import BusyQueues
from tapete_lobby.queues.matchmaking import Matchmaker
from tapete_lobby.queues.ticket_watchers import TicketWatchers
from tapete_lobby.records.ratings import current_ratings
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.director import Director
from tapete_log.export_format import LONGEST_QUEUE_MS
from tapete_rules import GAMES, StakeKind
from tapete_runtime.clock import postponed
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.upgrade import Upgrade, is_finished

_WAITS = Histogram(
    "tapete_queue_wait_seconds",
    "From Join until a table is decided.",
    ["game"],
    buckets=(0.1, 0.25, 1, 2.5, 5, 10, 20, 30, 60, 120, 300),
)


class Seating:
    def __init__(
        self,
        settings: Settings,
        catalogue: Catalogue,
        watchers: TicketWatchers,
        upgrade: Upgrade,
        keeper: InvitationKeeper,
        director: Director,
    ) -> None:
        self._keeper = keeper
        self._director = director
        self._busy = BusyQueues()
        self._upgrade = upgrade
        self._settings = settings
        self._catalogue = catalogue
        self._watchers = watchers

    async def seat_players(self, uow: UnitOfWork) -> list[PlannedTable]:
        """Gives the tables that it has decided."""
        if not uow.queues_to_match:
            return []
        waiting = {
            name: self._unexpired(uow, queue)
            for name, queue in (await uow.queues(uow.queues_to_match)).items()
        }
        entrants = {name: waiting.pop(name) for name in list(waiting) if name.startswith(TOURNAMENT)}
        decided = await self._seat_queues(uow, list(waiting.values())) if waiting else []
        for ticket in chain(*entrants.values()):
            ticket.due_at = expires_at(ticket)
        for plan, lineup in await self._director.direct(uow, entrants) if entrants else ():
            decided.append(uow.tables.add(self._decide(uow, plan, lineup, {})))
        return decided

    async def _seat_queues(self, uow: UnitOfWork, queues: list[list[Ticket]]) -> list[PlannedTable]:
        loaded = await self._keeper.settle(uow)
        invited = {queue: table for queue, table in loaded.items() if table.invitation.due_at > uow.now}
        # During an upgrade, a newer replica may have queued a game that this one does not have.
        queues = [queue for queue in queues if queue and queue[0].game in GAMES]
        may_clash = [queue for queue in queues if len(queue) > 1 and not GAMES[queue[0].game].room]
        blocks = await uow.blocks_of([ticket.player for queue in may_clash for ticket in queue])
        rated = [queue for queue in may_clash if not queue[0].is_private and is_rated(GAMES[queue[0].game])]
        ratings = await current_ratings(uow.connection, list(chain(*rated)))
        lineups = [
            lineup
            for queue in queues
            for lineup in self._match(uow, queue, blocks, ratings, invited.get(queue[0].queue))
        ]
        staked = (ticket.player for lineup in lineups for ticket in lineup if ticket and ticket.stake)
        players = await uow.players.by_id(staked)
        # This replica may not have heard yet that the upgrade is finished, though another has admitted a variant.
        is_upgraded = self._upgrade.finished_at is not None or await is_finished(uow.connection)
        decided = [
            uow.tables.add(self._decide(uow, self._plan(uow, each, is_upgraded), each, players))
            for each in lineups
        ]
        for table in decided if invited else ():
            if table.queue in invited:
                invited[table.queue].invitation.table_id = table.id
        await self._keeper.save(uow, loaded.values())
        for queue in queues:
            if is_upgraded and queue[0].queue.startswith(REMATCH):
                await offer_rematch(uow, queue)
        return decided

    def _unexpired(self, uow: UnitOfWork, queue: list[Ticket]) -> list[Ticket]:
        for ticket in queue:
            if ticket.is_waiting:
                if ticket.attended_until <= uow.now and ticket.id in self._watchers:
                    ticket.attended_until = self._watchers.until(uow.now)
                if expires_at(ticket) <= uow.now:
                    uow.refund(ticket, Reason.EXPIRED)
        return [ticket for ticket in queue if ticket.is_waiting]

    def _match(
        self,
        uow: UnitOfWork,
        queue: list[Ticket],
        blocks: set[tuple[str, str]],
        ratings: dict[str, dict[str, int]],
        table: WaitingTable | None,
    ) -> list[Lineup]:
        game, is_private = GAMES[queue[0].game], queue[0].is_private
        own = ratings.get(queue[0].queue, {})
        is_busy = bool(own) and self._busy.is_busy(queue[0].queue, uow.now)
        matchmaker = Matchmaker(
            game, self._settings.clocks, () if game.room else blocks, uow.now, own, is_busy
        )
        for ticket in matchmaker.unwelcome(queue) if is_private and not game.room and not table else ():
            uow.refund(ticket, Reason.BLOCKED)
        queued = [ticket for ticket in queue if ticket.stage == Stage.QUEUED]
        if table:
            lineups = _in_their_seats(table, queued) if matchmaker.is_ready(queued) else []
        else:
            lineups = list(
                matchmaker.private_tables(queued) if is_private else matchmaker.public_tables(queued)
            )
        for ticket in queue:
            if ticket.is_waiting:
                ticket.due_at = matchmaker.next_change(ticket, expires_at(ticket))
        return lineups

    def _decide(
        self, uow: UnitOfWork, plan: TablePlan, lineup: Lineup, players: dict[str, Player]
    ) -> PlannedTable:
        """`plan` has all but its seats."""
        for seat, each in enumerate(lineup):
            if each is None:
                plan.seats.add(entry=GAMES[plan.game].entry.default)
                continue
            each.stage, each.table_id, each.seat, each.table_size = (
                Stage.OPENING,
                plan.table_id,
                seat,
                len(lineup),
            )
            planned = plan.seats.add(
                player_id=each.player, entry=each.entry, seed_hash=bytes.fromhex(each.seed_hash)
            )
            if each.stake:
                player = players[each.player]
                player.match_number += 1
                planned.hold_id, planned.match_number = each.id, player.match_number
                planned.jackpot_eligible = self._settings.jackpots.guests_may_win or bool(player.subject_hash)
        return PlannedTable(
            id=plan.table_id,
            game=plan.game,
            private=plan.private,
            plan=plan.SerializeToString(),
            decided_at=uow.now,
            due_at=uow.now + CLAIM_MS,
            queue=next(filter(None, lineup)).queue,
        )

    def _plan(self, uow: UnitOfWork, lineup: Lineup, is_upgraded: bool) -> TablePlan:
        """For a table of a public or private queue. With a bot at it, the stakes go back."""
        seated = [ticket for ticket in lineup if ticket]
        terms, offer = seated[0], self._catalogue.offers[seated[0].game]
        for ticket in seated:
            uow.connection.after_commit.append(
                partial(_WAITS.labels(terms.game).observe, (uow.now - ticket.created_at) / 1000)
            )
            if len(seated) < len(lineup):
                _unstake(uow, ticket)
        if len(seated) == len(lineup) and not terms.is_private:
            uow.connection.after_commit.append(partial(self._busy.count, terms.queue, uow.now))
        # A table replica of 0.1.0 knows only version 1.
        rules = min(ticket.rules for ticket in seated) if is_upgraded else 1
        options = json.loads(terms.options) if terms.options else offer.options
        return TablePlan(
            table_id=new_id(),
            game=terms.game,
            rules_version=rules,
            options=offer.game.options_as_of(rules, options),
            stake=terms.stake,
            private=terms.is_private,
            rake=offer.rake,
            jackpot_share=offer.jackpot_share,
            streak_opponents=self._settings.jackpots.streak_opponents,
            clock_percent=offer.clock_percent,
            ready_ms=round(self._settings.clocks.ready * 1000),
        )


def _in_their_seats(table: WaitingTable, queued: list[Ticket]) -> list[Lineup]:
    seats = None if table.invitation.waits_for_start else seat_plan(table.present, table.invitation.seats)
    if seats is None or not table.invitation.is_waiting or seats.keys() != {each.player for each in queued}:
        return []
    by_seat = {seats[ticket.player]: ticket for ticket in queued}
    return [[by_seat.get(seat) for seat in range(table.invitation.seats)]]


def expires_at(ticket: Ticket) -> int:
    """One for a tournament holds no stake, so it can wait for as long as it is attended."""
    unattended = postponed(ticket.attended_until)
    return (
        unattended if ticket.tournament else min(unattended, postponed(ticket.created_at + LONGEST_QUEUE_MS))
    )


def _unstake(uow: UnitOfWork, ticket: Ticket) -> None:
    """It stays a ticket for bots, even if this table is aborted: it has no hold left to sit with others."""
    if ticket.stake:
        uow.released.add(ticket.id)
        ticket.stake, ticket.bots = 0, BOTS_NOW
        if GAMES[ticket.game].stake is StakeKind.BANKED:
            ticket.entry = GAMES[ticket.game].entry.default
