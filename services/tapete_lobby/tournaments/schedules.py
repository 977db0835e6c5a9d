"""Tournaments that are held again and again. A schedule opens the next when the last has begun.

A knockout that fills early begins early, but the next is not opened before its set time. Otherwise those who kept
filling them could have the coins that the house adds as often as they liked.
"""

from dataclasses import dataclass
from itertools import count

import sqlalchemy as sa

from tapete.v1 import tournaments_pb2 as pb
from tapete_lobby.errors import not_found, refused
from tapete_lobby.model.tournaments import BY_OPERATOR
from tapete_lobby.storage.repository import Repository
from tapete_lobby.storage.schema import tournaments
from tapete_lobby.storage.scopes import SCHEDULES
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.organising import check_can_open, id_reused, room_left
from tapete_lobby.tournaments.schema import schedules
from tapete_lobby.tournaments.store import TournamentStore
from tapete_lobby.tournaments.terms import shown_terms
from tapete_log.tournaments.terms import TournamentTerms
from tapete_rpc.errors import invalid
from tapete_runtime.db.operator_changes import record_change

MOST_SCHEDULES = 100
SHORTEST_EVERY_MS = 60_000
_RUNNING = sa.select(schedules).where(~schedules.c.stopped).order_by(schedules.c.id)
_DUE = _RUNNING.join(tournaments, tournaments.c.id == schedules.c.latest).where(
    tournaments.c.state != pb.TOURNAMENT_STATE_OPEN,
    (tournaments.c.starts_at <= sa.bindparam("now")) | (tournaments.c.reason == BY_OPERATOR),
)


@dataclass(kw_only=True)
class Schedule:
    id: str
    terms: str
    """Its first tournament's, as JSON."""
    every_ms: int
    who: str
    why: str
    latest: str = ""
    stopped: bool = False

    @property
    def first_terms(self) -> TournamentTerms:
        return TournamentTerms.model_validate_json(self.terms)

    def terms_after(self, time: int) -> TournamentTerms:
        """A start that was missed, as while the lobby was down, is skipped."""
        terms = self.first_terms
        if self.every_ms:
            terms.starts_at += ((time - terms.starts_at) // self.every_ms + 1) * self.every_ms
        return terms

    def shown(self) -> pb.Schedule:
        return pb.Schedule(
            id=self.id,
            terms=shown_terms(self.first_terms),
            every_seconds=self.every_ms // 1000,
            latest_tournament_id=self.latest,
        )


class Schedules:
    def __init__(self, store: LobbyStore, tournaments: TournamentStore) -> None:
        self._store = store
        self._tournaments = tournaments

    async def running(self) -> list[Schedule]:
        async with self._store.read() as uow:
            return await running_schedules(uow)

    async def create(self, key: str, terms: TournamentTerms, every_ms: int, who: str, why: str) -> Schedule:
        if (every_ms or terms.starts_at) and not (
            terms.starts_at and every_ms >= max(SHORTEST_EVERY_MS, terms.lasts_ms)
        ):
            sentence = (
                "Give a first start, and an interval of a minute at least, no shorter than an arena runs for. "
                "For knockouts that start when full, give neither."
            )
            raise invalid("every_seconds", sentence)
        async with self._store.write() as uow:
            stored = _stored(uow)
            if known := await stored.get(key):
                if known.stopped:
                    raise refused("SCHEDULE_STOPPED", "A schedule of that id was stopped. Choose another id.")
                if (known.first_terms, known.every_ms) != (terms, every_ms):
                    raise id_reused("schedule")
                return known
            if len(await stored.load(_RUNNING)) >= MOST_SCHEDULES:
                sentence = f"There can be {MOST_SCHEDULES} schedules. Stop one first."
                raise refused("TOO_MANY_SCHEDULES", sentence, limit=MOST_SCHEDULES)
            await check_can_open(uow, terms)
            schedule = stored.add(
                Schedule(id=key, terms=terms.model_dump_json(), every_ms=every_ms, who=who, why=why)
            )
            await self._open_next(uow, schedule, terms)
            await record_change(uow.connection, who, "create schedule", key, why)
            await stored.save()
        return schedule

    async def stop(self, key: str, who: str, why: str) -> None:
        async with self._store.write() as uow:
            stored = _stored(uow)
            if (schedule := await stored.get(key)) is None:
                raise not_found("UNKNOWN_SCHEDULE", "There is no such schedule.")
            if not schedule.stopped:
                schedule.stopped = True
                await record_change(uow.connection, who, "stop schedule", key, why)
                await stored.save()

    async def open_due(self) -> None:
        """While there are too many tournaments, the next waits."""

        async def open_all(uow: UnitOfWork) -> None:
            stored = _stored(uow)
            for schedule in (await stored.load(_DUE, now=uow.now))[: max(0, await room_left(uow))]:
                last = (await uow.tournaments.by_id([schedule.latest]))[schedule.latest]
                await self._open_next(uow, schedule, schedule.terms_after(max(uow.now, last.starts_at)))
            await stored.save()

        async with self._store.read() as uow:
            is_due = bool(await uow.connection.rows(_DUE, now=uow.now))
        if is_due:
            await self._store.transact([SCHEDULES], open_all)

    async def _open_next(self, uow: UnitOfWork, schedule: Schedule, terms: TournamentTerms) -> None:
        for number in count(int(schedule.latest.rpartition("-")[2] or 0) + 1):
            if not await uow.tournaments.get(name := f"{schedule.id}-{number}"):
                schedule.latest = self._tournaments.open(uow, name, terms, schedule.who, schedule.why).id
                return


async def running_schedules(uow: UnitOfWork) -> list[Schedule]:
    return await _stored(uow).load(_RUNNING)


def _stored(uow: UnitOfWork) -> Repository[Schedule]:
    return Repository(uow.connection, schedules, Schedule)
