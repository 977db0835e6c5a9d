"""Loading tournaments into a write, and saving the steps that it has taken."""

import secrets
from collections.abc import Collection
from functools import partial

import sqlalchemy as sa
import structlog
from prometheus_client import Counter

from tapete_lobby.errors import not_found
from tapete_lobby.model.tickets import TOURNAMENT
from tapete_lobby.model.tournaments import LiveTournament, TournamentRow
from tapete_lobby.storage.followers import Followers
from tapete_lobby.storage.repository import deleting
from tapete_lobby.storage.schema import tournaments
from tapete_lobby.storage.scopes import of_queue
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.replays import Replays
from tapete_lobby.tournaments.schema import entries, tournament_steps
from tapete_log.entries import commitment_to
from tapete_log.tournaments import steps
from tapete_log.tournaments.terms import TournamentTerms
from tapete_log.tournaments.tournament import Tournament
from tapete_rpc.errors import TapeteError
from tapete_runtime.events.alarm import Alarm
from tapete_runtime.service import ServiceRuntime

UNFINISHED = sa.select(tournaments).where(tournaments.c.ended_at == 0)
_STEPS = Counter("tapete_tournament_steps", "Steps that tournaments have taken.", ["kind"])
_log = structlog.get_logger()


def scope_of(tournament: str) -> str:
    return of_queue(TOURNAMENT + tournament)


def entry_id(tournament: str, player: str) -> str:
    return f"{tournament}/{player}"


def unknown_tournament() -> TapeteError:
    return not_found("UNKNOWN_TOURNAMENT", "There is no such tournament.")


class TournamentStore:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._replays = Replays()
        self.followers = Followers(runtime, tournaments)
        self.due, self.has_steps, self.has_begun = Alarm(0.05), Alarm(0.1), Alarm()
        """When one is to be looked at, has steps for the ledger, or has begun or ended."""

    async def live(self, uow: UnitOfWork, ids: Collection[str]) -> dict[str, LiveTournament]:
        """Those of them that exist, and were not over as this write began."""
        uow.need(*map(scope_of, ids))
        for key, row in (await uow.tournaments.by_id(ids)).items():
            if not row.ended_at and key not in uow.live_tournaments:
                uow.live_tournaments[key] = LiveTournament(
                    row, await self._replays.state_of(uow.connection, row)
                )
        return {key: uow.live_tournaments[key] for key in ids if key in uow.live_tournaments}

    async def named(self, uow: UnitOfWork, tournament: str) -> LiveTournament | None:
        """None if it is over. Raises if there is no such tournament."""
        found = (await self.live(uow, [tournament])).get(tournament)
        if tournament not in uow.tournaments.known:
            raise unknown_tournament()
        return found

    def open(
        self, uow: UnitOfWork, tournament: str, terms: TournamentTerms, by: str, why: str
    ) -> TournamentRow:
        """Under an id that is free."""
        uow.need(scope_of(tournament))
        secret = secrets.token_bytes(32)
        opened = steps.Opened(at=uow.now, terms=terms, commitment=commitment_to(secret), by=by, why=why)
        row = TournamentRow(
            id=tournament,
            game=terms.game,
            opened=opened.model_dump_json(),
            secret=secret.hex(),
            starts_at=terms.starts_at,
        )
        live = LiveTournament(uow.tournaments.add(row), Tournament(tournament, opened), [opened])
        uow.live_tournaments[tournament] = live
        uow.queues_to_match.add(live.queue)
        return row

    async def save(self, uow: UnitOfWork) -> None:
        connection, new_steps, withdrawn, news = uow.connection, [], [], []
        for key, live in uow.live_tournaments.items():
            row, before = live.row, uow.tournaments.stored(key)
            for seq, step in enumerate(live.new_steps, row.seq + 1):
                new_steps.append(
                    {"tournament": key, "seq": seq, "step": step.model_dump_json(), "unsent_at": uow.now}
                )
                connection.after_commit.append(partial(_report, key, step))
                if isinstance(step, steps.Withdrawn):
                    withdrawn.append(entry_id(key, step.player))
            live.sum_up()
            if live.new_steps or row.calls_from != before["calls_from"]:
                row.version, row.changed_at = row.version + 1, uow.now
                news.append(key)
            if row.state != before.get("state", row.state) or (not before and row.ended_at):
                connection.after_commit.append(self.has_begun.ring)
            connection.after_commit += [
                partial(self._replays.note_stored, live.state, row.seq),
                partial(self.due.set, row.due_at),
            ]
        await uow.tournaments.save()
        await connection.insert(tournament_steps, new_steps)
        if withdrawn:
            await connection.run(deleting(entries), ids=withdrawn)
        if new_steps:
            connection.after_commit.append(self.has_steps.ring)
        self.followers.tell(connection, news)


def _report(tournament: str, step: steps.Step) -> None:
    _STEPS.labels(step.kind).inc()
    if isinstance(step, steps.Started | steps.Finished | steps.CalledOff):
        _log.info(
            f"a tournament has {step.kind.replace('called_off', 'been called off')}", tournament_id=tournament
        )
