"""Pausing a game, and maintenance. Each runs in a write of the whole store, so no table is decided meanwhile."""

from collections.abc import Callable

import sqlalchemy as sa

from tapete.v1.lobby_admin_pb2 import GetStatusResponse
from tapete_lobby.model.pauses import MAINTENANCE
from tapete_lobby.model.tickets import Reason, Stage, Ticket
from tapete_lobby.reports.review import COUNT_OPEN
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.schema import paused_games, planned_tables, tickets
from tapete_lobby.storage.unit_of_work import UNSEATED, WAITING, UnitOfWork
from tapete_lobby.tournaments.store import UNFINISHED, TournamentStore
from tapete_runtime.db.operator_changes import record_change

_UNSEATED = sa.select(tickets).where(UNSEATED)
_COUNTS = sa.select(
    sa.select(sa.func.count()).select_from(planned_tables).scalar_subquery().label("live_matches"),
    sa.select(sa.func.count()).where(WAITING).scalar_subquery().label("waiting_tickets"),
    COUNT_OPEN.scalar_subquery().label("open_reports"),
)


async def pause(uow: UnitOfWork, game: str, who: str, why: str) -> int:
    """Gives the number of tickets that this cancelled."""
    if game not in (await uow.pauses()).games:
        await uow.connection.insert(paused_games, [{"id": game}])
        await record_change(uow.connection, who, "pause game", game, why)
    return await withdraw_tickets(uow, Reason.GAME_PAUSED, lambda ticket: ticket.game == game)


async def resume(uow: UnitOfWork, game: str, who: str, why: str) -> None:
    if await uow.connection.run(deleting(paused_games), ids=[game]):
        await record_change(uow.connection, who, "resume game", game, why)


async def begin_maintenance(uow: UnitOfWork, who: str, why: str) -> int:
    if not (await uow.pauses()).maintenance:
        await uow.connection.insert(paused_games, [{"id": MAINTENANCE}])
        await record_change(uow.connection, who, "begin maintenance", "all", why)
    return await withdraw_tickets(uow, Reason.MAINTENANCE, lambda _: True)


async def end_maintenance(uow: UnitOfWork, tournaments: TournamentStore, who: str, why: str) -> None:
    if await uow.connection.run(deleting(paused_games), ids=[MAINTENANCE]):
        await record_change(uow.connection, who, "end maintenance", "all", why)
        unfinished = [row.id for row in await uow.tournaments.load(UNFINISHED)]
        for live in (await tournaments.live(uow, unfinished)).values():
            live.call_again(live.time(uow.now))
            uow.queues_to_match.add(live.queue)


async def withdraw_tickets(uow: UnitOfWork, reason: Reason, is_chosen: Callable[[Ticket], bool]) -> int:
    """Not a tournament's, whose player would forfeit. Gives the number that are now cancelled."""
    chosen = [each for each in await uow.tickets.load(_UNSEATED) if not each.tournament and is_chosen(each)]
    for ticket in chosen:
        uow.withdraw(ticket, reason)
    return sum(each.stage == Stage.CLOSED for each in chosen)


async def status(uow: UnitOfWork) -> GetStatusResponse:
    pauses, (counts,) = await uow.pauses(), await uow.connection.rows(_COUNTS)
    return GetStatusResponse(
        maintenance=pauses.maintenance, paused_games=sorted(pauses.games), **counts._asdict()
    )
