"""What there is to join and to watch."""

import asyncio
import json
import math
import time

import sqlalchemy as sa

from tapete.v1 import lobby_pb2 as pb
from tapete.v1.table_pb2 import TablePlan
from tapete_lobby.catalogue import Catalogue, known_game
from tapete_lobby.invitations.waiting_table import unknown_invitation
from tapete_lobby.model.tickets import PlannedTable, Progress, Stage, Ticket, public_queue
from tapete_lobby.queues import invitations
from tapete_lobby.storage.guesses import guess
from tapete_lobby.storage.schema import planned_tables, tickets
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork, one_of
from tapete_log.tournaments.tables import tournament_of
from tapete_rpc.client_level import check_knows_rules, known_rules
from tapete_rules import GAMES
from tapete_runtime.db.statements import among
from tapete_runtime.db.upgrade import is_finished
from tapete_runtime.rpc.fields import checked_id, page_of, page_size, place_in

_ROOMS = (
    sa.select(
        tickets.c.queue, sa.func.count(), sa.func.sum(tickets.c.entry), sa.func.max(tickets.c.starts_at)
    )
    .where(one_of(tickets.c.stage, Stage.QUEUED), among(tickets.c.queue, "queues"))
    .group_by(tickets.c.queue)
)
_terms = tickets.c["game", "stake", "seats"]
_is_public = ~tickets.c.queue.contains("/")
_QUEUES = (
    sa.select(*_terms, sa.func.count().label("players"))
    .where(one_of(tickets.c.stage, Stage.QUEUED), _is_public)
    .group_by(*_terms)
    .order_by(*_terms)
)
_QUEUES_KEPT_S = 1
_newest = (planned_tables.c.decided_at, planned_tables.c.id)
_PUBLIC = (
    sa.select(planned_tables)
    .where(
        one_of(planned_tables.c.progress, Progress.LIVE),
        ~planned_tables.c.private,
        sa.tuple_(*_newest) < sa.tuple_(sa.bindparam("at", type_=sa.BigInteger), sa.bindparam("table")),
    )
    .order_by(*(column.desc() for column in _newest))
    .limit(sa.bindparam("most"))
)
_PUBLIC_OF_GAME = _PUBLIC.where(planned_tables.c.game == sa.bindparam("game"))


class QueueCounts:
    """Every lobby screen asks for them again and again, so all share one reading a second."""

    def __init__(self, store: LobbyStore) -> None:
        self._store = store
        self._last, self._read_at = pb.ListQueuesResponse(), -math.inf
        self._reading = asyncio.Lock()

    async def latest(self) -> pb.ListQueuesResponse:
        async with self._reading:
            if (now := time.monotonic()) > self._read_at + _QUEUES_KEPT_S:
                async with self._store.read() as uow:
                    queues = [pb.Queue(**row._asdict()) for row in await uow.connection.rows(_QUEUES)]
                self._last, self._read_at = pb.ListQueuesResponse(queues=queues), now
            return self._last


async def games(uow: UnitOfWork, catalogue: Catalogue, support: pb.ClientSupport) -> list[pb.GameOffer]:
    """Each game as the newest rules have it that the client knows and that tables may open on."""
    paused = await uow.pauses()
    usable = await _usable(uow, support)
    return [
        offer.shown(rules, paused=offer.game.id in paused)
        for offer in catalogue.on_offer()
        if (rules := known_rules(usable, offer.game.id)) >= offer.game.oldest_version(0, offer.options)
    ]


async def rooms(uow: UnitOfWork, catalogue: Catalogue, support: pb.ClientSupport) -> list[pb.Room]:
    paused, usable = await uow.pauses(), await _usable(uow, support)
    by_queue = {
        public_queue(offer.game.id, stake): pb.Room(game=offer.game.id, stake=stake)
        for offer in catalogue.on_offer()
        if offer.game.room and offer.game.id not in paused and known_rules(usable, offer.game.id)
        for stake in offer.stakes
    }
    for queue, players, entries, starts_at in await uow.connection.rows(_ROOMS, queues=by_queue):
        by_queue[queue].MergeFrom(pb.Room(players=players, entries=int(entries), starts_ms=starts_at))
    return list(by_queue.values())


async def _usable(uow: UnitOfWork, support: pb.ClientSupport) -> pb.ClientSupport:
    """Until the upgrade is finished, every client gets what 0.1.0 had."""
    return support if support.ByteSize() and await is_finished(uow.connection) else pb.ClientSupport()


async def public_tables(uow: UnitOfWork, request: pb.ListPublicTablesRequest) -> pb.ListPublicTablesResponse:
    size, (at, table) = page_size(request.page_size), place_in(request.page_token, 2**62, "")
    chosen = {"game": known_game(request.game).id} if request.game else {}
    found = await uow.tables.load(
        _PUBLIC_OF_GAME if chosen else _PUBLIC, at=at, table=table, most=size + 1, **chosen
    )
    page, token = page_of(found, size, lambda each: [each.decided_at, each.id])
    plans = ((table, TablePlan.FromString(table.plan)) for table in page)
    tables = [_public_table(table, plan) for table, plan in plans if _can_watch(request.support, plan)]
    return pb.ListPublicTablesResponse(tables=tables, next_page_token=token)


async def invitation(
    store: LobbyStore, catalogue: Catalogue, player: str, request: pb.GetInvitationRequest
) -> pb.Invitation:
    if request.HasField("rematch_table_id"):
        async with store.read() as uow:
            table_id = checked_id("rematch_table_id", request.rematch_table_id)
            terms = await invitations.rematch_terms(uow, player, table_id)
            waiting, waits_for_start = await invitations.waiting_in(uow, terms.queue), False
    else:
        terms, waiting, waits_for_start = await _invited_under(store, player, request.code)
    offer = catalogue.offers[known_game(terms.game).id]
    options = json.loads(terms.options) if terms.options else offer.options
    check_knows_rules(request.support, terms.game, offer.game.oldest_version(terms.seats, options))
    defaults = {name: int(value) for name, value in offer.game.complete(None).items()}
    return pb.Invitation(
        game=terms.game,
        stake=terms.stake,
        seats=terms.seats,
        bot_seats=terms.bot_seats,
        options=offer.game.options_as_of(known_rules(request.support, terms.game), {**defaults, **options}),
        player_ids=[ticket.player for ticket in waiting],
        waits_for_start=waits_for_start,
    )


async def _invited_under(store: LobbyStore, player: str, code: str) -> tuple[Ticket, list[Ticket], bool]:
    """The table's terms, its tickets, and whether it waits for its host."""

    async def look_up(uow: UnitOfWork) -> tuple[Ticket, list[Ticket], bool] | None:
        if not (terms := await invitations.terms_under(uow, code)):
            return None
        record = uow.invitations.known.get(terms.queue)
        return terms, await invitations.waiting_in(uow, terms.queue), bool(record and record.waits_for_start)

    if found := await guess(store, invitations.WRONG_CODES, player, look_up):
        return found
    raise unknown_invitation()


def _can_watch(support: pb.ClientSupport, plan: TablePlan) -> bool:
    known, game = known_rules(support, plan.game), GAMES.get(plan.game)
    return known >= (game.oldest_version(len(plan.seats), plan.options) if game else plan.rules_version)


def _public_table(table: PlannedTable, plan: TablePlan) -> pb.PublicTable:
    return pb.PublicTable(
        table_id=table.id,
        game=table.game,
        stake=plan.stake,
        player_ids=[seat.player_id for seat in plan.seats],
        opened_ms=table.decided_at,
        tournament_id=tournament_of(table.id),
    )
