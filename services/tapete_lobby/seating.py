"""Looking over the queues that a transaction has stirred: expiring tickets, and deciding tables."""

import json

from prometheus_client import Histogram

from tapete.v1.lobby_pb2 import BOTS_NOW
from tapete.v1.table_pb2 import TablePlan
from tapete_lobby.attendance import Attendance
from tapete_lobby.catalogue import Catalogue
from tapete_lobby.matchmaking import Lineup, Matchmaker
from tapete_lobby.players import Player, new_id
from tapete_lobby.store import Sheet
from tapete_lobby.tickets import PlannedTable, Reason, Stage, Ticket
from tapete_log.parts import LONGEST_QUEUE_MS
from tapete_rules import GAMES, StakeKind
from tapete_runtime.settings import Settings

CLAIM_MS = 2000
"""How long the other replicas leave a table to the one that is calling about it."""

_WAITS = Histogram(
    "tapete_queue_wait_seconds",
    "From Join until a table is decided.",
    ["game"],
    buckets=(0.1, 0.25, 1, 2.5, 5, 10, 20, 30, 60, 120, 300),
)


class Seating:
    def __init__(self, settings: Settings, catalogue: Catalogue, attendance: Attendance) -> None:
        self._settings = settings
        self._catalogue = catalogue
        self._attendance = attendance

    async def look_over(self, sheet: Sheet) -> list[PlannedTable]:
        """Gives the tables that it has decided."""
        if not sheet.stirred:
            return []
        queues = [self._unexpired(sheet, queue) for queue in (await sheet.queues(sheet.stirred)).values()]
        # During an upgrade, a newer replica may have queued a game that this one does not have.
        queues = [queue for queue in queues if queue and queue[0].game in GAMES]
        may_clash = [queue for queue in queues if len(queue) > 1 and not GAMES[queue[0].game].room]
        blocks = await sheet.blocks_of([ticket.player for queue in may_clash for ticket in queue])
        lineups = [lineup for queue in queues for lineup in self._match(sheet, queue, blocks)]
        staked = (ticket.player for lineup in lineups for ticket in lineup if ticket and ticket.stake)
        players = await sheet.players.by_id(staked)
        return [sheet.tables.add(self._decide(sheet, lineup, players)) for lineup in lineups]

    def _unexpired(self, sheet: Sheet, queue: list[Ticket]) -> list[Ticket]:
        for ticket in queue:
            if ticket.is_waiting:
                if ticket.attended_until <= sheet.now and ticket.id in self._attendance:
                    ticket.attended_until = self._attendance.until(sheet.now)
                if expires_at(ticket) <= sheet.now:
                    sheet.refund(ticket, Reason.EXPIRED)
        return [ticket for ticket in queue if ticket.is_waiting]

    def _match(self, sheet: Sheet, queue: list[Ticket], blocks: set[tuple[str, str]]) -> list[Lineup]:
        game, is_private = GAMES[queue[0].game], queue[0].is_private
        matchmaker = Matchmaker(game, self._settings.clocks, () if game.room else blocks, sheet.now)
        for ticket in matchmaker.unwelcome(queue) if is_private and not game.room else ():
            sheet.refund(ticket, Reason.BLOCKED)
        queued = [ticket for ticket in queue if ticket.stage == Stage.QUEUED]
        lineups = list(matchmaker.private_tables(queued) if is_private else matchmaker.public_tables(queued))
        for ticket in queue:
            if ticket.is_waiting:
                ticket.due_at = matchmaker.next_change(ticket, expires_at(ticket))
        return lineups

    def _decide(self, sheet: Sheet, lineup: Lineup, players: dict[str, Player]) -> PlannedTable:
        seated = [ticket for ticket in lineup if ticket]
        if len(seated) < len(lineup):
            for ticket in seated:
                _unstake(sheet, ticket)
        plan = self._empty_plan(seated[0])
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
            _WAITS.labels(plan.game).observe((sheet.now - each.created_at) / 1000)
        return PlannedTable(
            id=plan.table_id,
            game=plan.game,
            private=plan.private,
            plan=plan.SerializeToString(),
            decided_at=sheet.now,
            due_at=sheet.now + CLAIM_MS,
        )

    def _empty_plan(self, terms: Ticket) -> TablePlan:
        offer = self._catalogue.offers[terms.game]
        return TablePlan(
            table_id=new_id(),
            game=terms.game,
            options=json.loads(terms.options) if terms.options else offer.options,
            stake=terms.stake,
            private=terms.is_private,
            rake=offer.rake,
            jackpot_share=offer.jackpot_share,
            streak_opponents=self._settings.jackpots.streak_opponents,
            clock_percent=offer.clock_percent,
            ready_ms=round(self._settings.clocks.ready * 1000),
        )


def expires_at(ticket: Ticket) -> int:
    return min(ticket.attended_until, ticket.created_at + LONGEST_QUEUE_MS)


def _unstake(sheet: Sheet, ticket: Ticket) -> None:
    """It stays a ticket for bots, even if this table is aborted: it has no hold left to sit with others."""
    if ticket.stake:
        sheet.released.add(ticket.id)
        ticket.stake, ticket.bots = 0, BOTS_NOW
        if GAMES[ticket.game].stake is StakeKind.BANKED:
            ticket.entry = GAMES[ticket.game].entry.default
