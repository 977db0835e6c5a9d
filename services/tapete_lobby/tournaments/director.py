"""Moving tournaments on, as the last step of any write that touches one: starts, pairings, forfeits and ends."""

from collections.abc import Collection, Iterable, Sequence

import sqlalchemy as sa

from tapete.v1.events_pb2 import MatchEnded
from tapete.v1.notifications_pb2 import Notification, TournamentCalled, TournamentOver
from tapete.v1.table_pb2 import TablePlan
from tapete_lobby.model.lineups import Lineup
from tapete_lobby.model.tickets import TOURNAMENT, TOURNAMENT_SEAT_MS, Reason, Stage, Ticket
from tapete_lobby.model.tournaments import NEVER, LiveTournament
from tapete_lobby.storage.schema import players
from tapete_lobby.storage.unit_of_work import UnitOfWork
from tapete_lobby.tournaments.arena_pairing import ArenaPairing
from tapete_lobby.tournaments.store import TournamentStore
from tapete_log.tournaments import steps
from tapete_log.tournaments.arena import Arena
from tapete_log.tournaments.knockout import Knockout
from tapete_log.tournaments.tables import result_of, tournament_of
from tapete_runtime.config.settings import Clocks
from tapete_runtime.db.statements import among

MOST_OPENING = 160
"""Seats of one tournament whose tables wait to be opened. With more, the lobby would take itself to be overloaded."""
_NEXT_SLICE_MS = MOST_OPENING * TOURNAMENT_SEAT_MS // 2
HEARTBEAT_MS, OUTAGE_MS = 2000, 3000
"""A knockout with a call out is looked at this often. A look that is this late shows that the lobby was down."""

_BARRED = sa.select(players.c.id).where(among(players.c.id, "ids"), players.c.suspended | players.c.deleted)

Pairing = tuple[TablePlan, Lineup]
"""The plan has all but its seats."""


class Director:
    def __init__(self, tournaments: TournamentStore, clocks: Clocks) -> None:
        self._tournaments = tournaments
        self._ready_ms = round(clocks.ready * 1000)

    async def take_results(self, uow: UnitOfWork, ended: Iterable[MatchEnded]) -> None:
        """Of any tables, aborted ones too. A repeat finds its table no longer in play."""
        own = [(name, match) for match in ended if (name := tournament_of(match.table_id))]
        found = await self._tournaments.live(uow, {name for name, _ in own})
        for name, match in own:
            if (live := found.get(name)) and match.table_id in live.state.tables:
                uow.advance(
                    live, steps.Played(at=live.time(uow.now), table=match.table_id, result=result_of(match))
                )

    async def direct(self, uow: UnitOfWork, queues: Collection[str]) -> list[Pairing]:
        found = await self._tournaments.live(uow, [queue.removeprefix(TOURNAMENT) for queue in queues])
        pairings, is_held = [], (await uow.pauses()).maintenance
        for queue, tickets in (await uow.queues(queues)).items():
            live = found.get(queue.removeprefix(TOURNAMENT))
            if live:
                pairings += await _Turn(uow, live, tickets, self._ready_ms).take(is_held=is_held)
            for ticket in tickets:
                reason = live.why_no_seat(ticket.player, uow.now) if live else Reason.TOURNAMENT_OVER
                if reason and ticket.is_waiting:
                    uow.refund(ticket, reason)
        await self._tournaments.save(uow)
        return pairings


class _Turn:
    """All that one tournament can do now."""

    def __init__(
        self, uow: UnitOfWork, live: LiveTournament, tickets: Sequence[Ticket], ready_ms: int
    ) -> None:
        self._uow, self._live, self._state, self._ready_ms = uow, live, live.state, ready_ms
        self._now = live.time(uow.now)
        self._waiting = {each.player: each for each in tickets if each.stage == Stage.QUEUED}
        self._room = MOST_OPENING - sum(each.stage == Stage.OPENING for each in tickets)
        self._pairings: list[Pairing] = []
        self._due_at = [NEVER]

    async def take(self, *, is_held: bool) -> list[Pairing]:
        """One that is held for maintenance can only end. It is looked at again when maintenance is over."""
        state, row = self._state, self._live.row
        if not is_held:
            self._play_on()
        if isinstance(state.play, Arena) and not state.play.is_done(self._now):
            self._due_at.append(state.terms.ends_at)
        if not state.end and state.is_done(self._now):
            barred = {each.id for each in await self._uow.connection.rows(_BARRED, ids=state.named)}
            self._uow.advance(self._live, state.ending(self._now, barred))
        if state.end:
            self._tell_of_end(state.end)
        row.due_at = min(self._due_at) if state.play or is_held else state.terms.starts_at or NEVER
        return self._pairings

    def _play_on(self) -> None:
        state, row = self._state, self._live.row
        if self._live.calls and self._now > row.due_at + OUTAGE_MS:
            # Nobody forfeits for a time in which they could not ask for their seat.
            row.calls_from = self._now
        if state.is_due(self._now):
            self._start()
        if isinstance(state.play, Knockout) and not state.end:
            self._run_knockout(state.play)
        elif isinstance(state.play, Arena) and not (state.end or state.play.is_done(self._now)):
            self._run_arena(state.play)

    def _start(self) -> None:
        uow, state, now = self._uow, self._state, self._now
        if odd := state.odd_one_out():
            uow.advance(self._live, steps.Withdrawn(at=now, player=odd, hold=state.holds[odd]))
            over = TournamentOver(tournament_id=state.id, game=state.terms.game, refunded=True)
            uow.notify(odd, Notification(tournament_over=over))
        if len(state.named) < state.terms.fewest_entrants:
            uow.advance(self._live, steps.CalledOff(at=now, by="", why=steps.TOO_FEW))
            return
        uow.advance(self._live, steps.Started(at=now, secret=self._live.row.secret))
        if state.terms.kind == "arena":
            self._call(state.named, state.terms.ends_at)

    def _run_knockout(self, bracket: Knockout) -> None:
        live, call_ms = self._live, self._state.terms.call_ms
        if bracket.is_stuck:
            self._uow.advance(live, steps.CalledOff(at=self._now, by="", why=steps.VOIDS))
            return
        for match in live.calls:
            absent = [player for player in match.players if player not in self._waiting]
            if absent and self._now >= live.row.call_ends_at(match, call_ms):
                self._uow.advance(live, steps.Absent(at=self._now, players=absent))
        for match in live.calls:  # with those that a forfeit has just made due
            if not all(player in self._waiting for player in match.players):
                self._due_at += [live.row.call_ends_at(match, call_ms), self._now + HEARTBEAT_MS]
            elif self._has_room():
                self._pair([self._waiting.get(player) for player in bracket.lineup(match)])
        for match in live.new_calls:
            self._call(match.players, live.row.call_ends_at(match, call_ms))

    def _run_arena(self, arena: Arena) -> None:
        pairing = ArenaPairing(self._state, arena, self._waiting.values(), self._now)
        for lineup in pairing.tables():
            if not self._has_room():
                break
            self._pair(lineup)
        self._due_at += pairing.changes_at()

    def _has_room(self) -> bool:
        if self._room <= 0:
            self._due_at.append(self._now + _NEXT_SLICE_MS)
        return self._room > 0

    def _pair(self, lineup: Lineup) -> None:
        terms, table = self._state.terms, self._state.next_table
        seated = [ticket.player if ticket else "" for ticket in lineup]
        self._uow.advance(self._live, steps.Paired(at=self._now, table=table, players=seated))
        plan = TablePlan(
            table_id=table,
            game=terms.game,
            rules_version=terms.rules,
            options=terms.options,
            clock_percent=terms.clock_percent,
            ready_ms=self._ready_ms,
        )
        self._pairings.append((plan, lineup))
        self._room -= len(lineup)

    def _call(self, called: Iterable[str], until: int) -> None:
        """Those who are waiting for their seats need no telling."""
        call = TournamentCalled(tournament_id=self._state.id, game=self._state.terms.game, until_ms=until)
        for player in called:
            if player not in self._waiting:
                self._uow.notify(player, Notification(tournament_called=call))

    def _tell_of_end(self, end: steps.Finished | steps.CalledOff) -> None:
        state = self._state
        for standing in state.standings():
            for player in standing.players:
                over = TournamentOver(tournament_id=state.id, game=state.terms.game)
                if isinstance(end, steps.Finished):
                    over.rank, over.prize = standing.rank, end.prizes.get(player, 0)
                else:
                    over.refunded = True
                self._uow.notify(player, Notification(tournament_over=over))
