"""Turning a Join into a stored ticket, or refusing it."""

from copy import copy
from dataclasses import dataclass

from tapete.v1.events_pb2 import MatchEnded
from tapete.v1.lobby_pb2 import JoinRequest
from tapete_lobby.catalogue import Catalogue
from tapete_lobby.errors import refused
from tapete_lobby.handoff.seat_checker import SeatChecker, TableLeft
from tapete_lobby.invitations import arrivals
from tapete_lobby.invitations.waiting_table import WaitingTable, load_table
from tapete_lobby.model.pauses import Pauses
from tapete_lobby.model.players import in_good_standing
from tapete_lobby.model.tickets import INVITED, KEPT_MS, REMATCH, TOURNAMENT, Stage, Ticket, public_queue
from tapete_lobby.queues import invitations, join_terms
from tapete_lobby.queues.dodging import note_dodge
from tapete_lobby.queues.eligibility import check_eligible
from tapete_lobby.queues.load_shedding import LoadShedder, load_of
from tapete_lobby.queues.seating import expires_at
from tapete_lobby.queues.ticket_watchers import TicketWatchers
from tapete_lobby.records import feed
from tapete_lobby.storage import scopes
from tapete_lobby.storage.allowances import Allowances
from tapete_lobby.storage.batched_writes import BatchedWrites
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.store import TournamentStore
from tapete_log.table_log import NOT_READY, UNSTARTED
from tapete_rpc.errors import TapeteError
from tapete_rules import GAMES
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.upgrade import is_finished

PLACE_KEPT_MS = 60_000


@dataclass
class _Join:
    request: JoinRequest
    ticket: Ticket
    left: TableLeft


@dataclass
class _Batch:
    """What the joins of one transaction are judged by, kept true as each is admitted."""

    uow: UnitOfWork
    allowances: Allowances
    by_request: dict[str, Ticket]
    by_player: dict[str, Ticket]
    waiting: int
    stalled: bool
    paused: Pauses


class Admission:
    def __init__(
        self,
        settings: Settings,
        shedder: LoadShedder,
        catalogue: Catalogue,
        store: LobbyStore,
        watchers: TicketWatchers,
        seat_checker: SeatChecker,
        tournaments: TournamentStore,
    ) -> None:
        self._tournaments = tournaments
        self._settings = settings
        self._shedder = shedder
        self._catalogue = catalogue
        self._watchers = watchers
        self._seat_checker = seat_checker
        self._joins = BatchedWrites("players joining", store, self._admit_all)

    async def admit(self, player: str, request: JoinRequest) -> Ticket:
        """Gives the ticket that this request made, now or before."""
        ticket = join_terms.blank_ticket(player, request)
        ticket.queue = _queue_asked_for(request)
        needed = [scopes.of_queue(ticket.queue)]
        if request.HasField("invitation_code"):
            needed.append(scopes.of_player(player))
        if request.requeue_table_id:
            needed.append(scopes.FEED)
        async with self._shedder.admitting(ticket):
            left = await self._seat_checker.table_left_by(player)
            return await self._joins.submit(_Join(request, ticket, left), *needed)

    async def _admit_all(self, uow: UnitOfWork, joins: list[_Join]) -> list[Ticket | Exception]:
        results: list[Ticket | Exception] = []
        batch = await _load(uow, [join.ticket for join in joins])
        for join in joins:
            try:
                results.append(await self._admit(batch, join))
            except TapeteError as refusal:
                results.append(refusal)
        await batch.allowances.save()
        return results

    async def _admit(self, batch: _Batch, join: _Join) -> Ticket:
        uow, ticket = batch.uow, copy(join.ticket)
        current = batch.by_player.get(ticket.player)
        if current and current.stage == Stage.SEATED and current.table_id == join.left.table_id:
            uow.finish(current)
            if join.left.dodged:
                await note_dodge(uow, current)
        if earlier := batch.by_request.get(ticket.request):
            if earlier.stage < Stage.SEATED:
                earlier.attended_until = self._watchers.until(uow.now)
            return earlier
        player = in_good_standing(uow.players.known.get(ticket.player))
        if current and current.stage != Stage.CLOSED:
            sentence = "You are queued or seated already. Finish that match, leave it, or cancel the ticket."
            raise refused("ALREADY_SEATED", sentence, ticket_id=current.id, table_id=current.shown().table_id)
        ticket.created_at = ticket.queued_at = uow.now
        table, is_hosting = None, False
        if ticket.tournament:
            join_terms.set_tournament_terms(
                ticket, join.request, await self._tournaments.named(uow, ticket.tournament)
            )
        else:
            table, is_hosting = await self._set_terms(batch, join.request, ticket)
        await check_eligible(uow, self._settings, player, join.request, ticket)
        self._check_open(batch, ticket)

        ticket.attended_until = self._watchers.until(uow.now)
        ticket.due_at = expires_at(ticket)
        batch.by_request[ticket.request] = batch.by_player[ticket.player] = uow.tickets.add(ticket)
        batch.waiting += 1
        if is_hosting and await is_finished(uow.connection):  # 0.1.0 would seat its tickets regardless
            table = arrivals.open_table(uow, join.request, ticket)
        if table:
            await arrivals.arrive(table, ticket)
        if not ticket.stake:
            uow.enqueue(ticket)
        return ticket

    async def _set_terms(
        self, batch: _Batch, request: JoinRequest, ticket: Ticket
    ) -> tuple[WaitingTable | None, bool]:
        """Gives the invitation that the ticket is for, if there is one, and whether it sets up a new private table."""
        uow, kind = batch.uow, request.WhichOneof("private")
        before = await _ticket_just_closed(uow, ticket.player, request.requeue_table_id)
        model = table = None
        if before and before.is_private and kind:
            model = before
        elif kind == "invitation_code":
            model = await invitations.invited_terms(
                uow, batch.allowances, ticket.player, request.invitation_code
            )
        elif kind == "rematch_table_id":
            model = await invitations.rematch_terms(uow, ticket.player, request.rematch_table_id)

        if model:
            table = await load_table(uow, model.queue) if model.queue.startswith(INVITED) else None
            terms = table.invitation.terms() if table else model
            join_terms.set_invited_terms(ticket, request, terms, self._catalogue.offer(model.game))
            ticket.bots = before.bots if before is model else ticket.bots
            await invitations.check_has_room(uow, ticket)
            if table:
                arrivals.check_welcome(table, ticket.player, before.table_id if before else "")
                if before is model and not table.invitation.in_pairs:  # it was started short
                    ticket.partner = ""
        elif kind == "host":
            join_terms.set_hosted_terms(ticket, request, self._catalogue.offer(request.game))
            ticket.queue = await invitations.unused_queue(uow, ticket.queue)
            if request.host.wait_for_start and not await is_finished(uow.connection):
                sentence = (
                    "A table can wait for its host once the operator has finished upgrading this server."
                )
                raise refused("UPGRADE_UNFINISHED", sentence, game=ticket.game)
        else:
            join_terms.set_public_terms(ticket, request, self._catalogue.offer(request.game))
        if before and before.queue == ticket.queue:
            await _keep_place(uow, before, ticket)
        return table, kind == "host" and not model

    def _check_open(self, batch: _Batch, ticket: Ticket) -> None:
        if ticket.tournament:
            return  # an entrant who was turned away would forfeit
        batch.paused.check(ticket.game)
        if refusal := self._shedder.refusal(batch.waiting, batch.stalled):
            raise refusal


def has_earned_its_place(match: MatchEnded, player: str) -> bool:
    """Whether a match failed to start through no fault of this player's."""
    return match.void_reason in UNSTARTED and any(
        seat.player_id == player and not seat.left and (seat.ready or match.void_reason != NOT_READY)
        for seat in match.seats
    )


def _queue_asked_for(request: JoinRequest) -> str:
    """As far as the request alone tells, so that it can be locked first. A wrong guess costs only another try."""
    if request.tournament_id:
        return TOURNAMENT + request.tournament_id
    match request.WhichOneof("private"):
        case "host":
            return invitations.new_queue()
        case "invitation_code":
            return invitations.queue_of(request.invitation_code)
        case "rematch_table_id":
            return REMATCH + request.rematch_table_id
    return public_queue(request.game, request.stake, request.seats) if request.game in GAMES else ""


async def _load(uow: UnitOfWork, asked: list[Ticket]) -> _Batch:
    """The players come first, so that their versions guard what is then read of their tickets."""
    players = {ticket.player for ticket in asked}
    await uow.players.by_id(players)
    found = await uow.tickets_of(players, [ticket.request for ticket in asked])
    waiting, stalled, any_paused = await load_of(uow)
    return _Batch(
        uow,
        Allowances(uow.connection),
        by_request={ticket.request: ticket for ticket in found},
        by_player={ticket.player: ticket for ticket in found if ticket.stage != Stage.CLOSED},
        waiting=waiting,
        stalled=stalled,
        paused=await uow.pauses() if any_paused else Pauses(),
    )


async def _ticket_just_closed(uow: UnitOfWork, player: str, table_id: str) -> Ticket | None:
    for ticket in await uow.tickets_that_sat_at(table_id) if table_id else ():
        if ticket.player == player and uow.now < ticket.due_at - KEPT_MS + PLACE_KEPT_MS:
            return ticket
    return None


async def _keep_place(uow: UnitOfWork, before: Ticket, ticket: Ticket) -> None:
    """Until the match's end has arrived the player is believed. The event takes back a place that was not earned."""
    uow.need(scopes.FEED)  # or the event could miss this ticket, and this the event
    match = await feed.ended_match(uow.connection, before.table_id)
    if match is None or has_earned_its_place(match, ticket.player):
        ticket.queued_at, ticket.requeued_from = before.queued_at, before.table_id
