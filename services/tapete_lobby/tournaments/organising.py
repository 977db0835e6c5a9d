"""What an operator does with a tournament: opening it, and calling it off. Each takes a write of the whole store."""

import re

import sqlalchemy as sa
from grpc import StatusCode

from tapete_lobby.errors import refused
from tapete_lobby.model.tournaments import TournamentRow
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.store import UNFINISHED, TournamentStore
from tapete_log.rulings import DAY_MS
from tapete_log.tournaments import steps
from tapete_log.tournaments.terms import TournamentTerms
from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.db.operator_changes import record_change

MOST_UNFINISHED = 200
_ID = re.compile(r"[A-Za-z0-9_-]{1,32}")
_LATEST_START_MS, _FURTHEST_START_MS = 60_000, 366 * DAY_MS
_COUNT = sa.select(sa.func.count()).select_from(UNFINISHED.subquery())


def checked_new_id(field: str, value: str) -> str:
    """Short enough to go into the ids of its tables."""
    if not _ID.fullmatch(value):
        raise invalid(field, f"{field} must be 1 to 32 letters, digits, `-` or `_`.")
    return value


def id_reused(what: str) -> TapeteError:
    return TapeteError(
        StatusCode.ALREADY_EXISTS, "KEY_REUSED", f"That id is in use, for a {what} on other terms."
    )


async def room_left(uow: UnitOfWork) -> int:
    """How many more tournaments may be opened."""
    return MOST_UNFINISHED - int(await uow.connection.value(_COUNT))


async def check_can_open(uow: UnitOfWork, terms: TournamentTerms) -> None:
    if terms.starts_at and not -_LATEST_START_MS <= terms.starts_at - uow.now <= _FURTHEST_START_MS:
        raise invalid("starts_ms", "The start must be between now and a year from now.")
    if await room_left(uow) <= 0:
        sentence = f"There can be {MOST_UNFINISHED} tournaments that are not over. Cancel one first."
        raise refused("TOO_MANY_TOURNAMENTS", sentence, limit=MOST_UNFINISHED)


async def create(
    uow: UnitOfWork, store: TournamentStore, tournament: str, terms: TournamentTerms, who: str, why: str
) -> TournamentRow:
    if row := await uow.tournaments.get(tournament):
        if row.opening.terms != terms:
            raise id_reused("tournament")
        return row
    await check_can_open(uow, terms)
    await record_change(uow.connection, who, "create tournament", tournament, why)
    return store.open(uow, tournament, terms, who, why)


async def cancel(
    uow: UnitOfWork, store: TournamentStore, tournament: str, who: str, why: str
) -> TournamentRow:
    if live := await store.named(uow, tournament):
        uow.advance(live, steps.CalledOff(at=live.time(uow.now), by=who, why=why))
        await record_change(uow.connection, who, "cancel tournament", tournament, why)
    elif not uow.tournaments.known[tournament].reason:
        raise refused("TOURNAMENT_OVER", "That tournament has finished, and its prizes are decided.")
    return uow.tournaments.known[tournament]


async def cancel_all(uow: UnitOfWork, store: TournamentStore, who: str, why: str) -> None:
    for row in await uow.tournaments.load(UNFINISHED):
        await cancel(uow, store, row.id, who, why)
