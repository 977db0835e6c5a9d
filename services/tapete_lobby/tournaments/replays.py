"""Tournaments' states, kept in memory so that each use replays only the steps that are new."""

from dataclasses import dataclass

import sqlalchemy as sa

from tapete_lobby.model.tournaments import TournamentRow
from tapete_lobby.tournaments.schema import tournament_steps
from tapete_log.tournaments.steps import step_in
from tapete_log.tournaments.tournament import Tournament
from tapete_runtime.db.statements import Connection

MOST_KEPT = 256
_PAGE = 500
_STEPS = (
    sa.select(tournament_steps.c.step)
    .where(
        tournament_steps.c.tournament == sa.bindparam("tournament"),
        tournament_steps.c.seq > sa.bindparam("after"),
        tournament_steps.c.seq <= sa.bindparam("last"),
    )
    .order_by(tournament_steps.c.seq)
)


@dataclass
class _Replay:
    state: Tournament
    stored: int
    """The last step that is known to be committed. A state that is past it came from a write that may be undone."""


class Replays:
    """Its callers take turns at each tournament."""

    def __init__(self) -> None:
        self._kept: dict[str, _Replay] = {}

    async def state_of(self, connection: Connection, row: TournamentRow) -> Tournament:
        replay = self._kept.pop(row.id, None)
        if replay is None or not replay.state.seq == replay.stored <= row.seq:
            replay = _Replay(Tournament(row.id, row.opening), 1)
        state = replay.state
        while (after := state.seq) < row.seq:
            last = min(after + _PAGE, row.seq)
            for (step,) in await connection.rows(_STEPS, tournament=row.id, after=after, last=last):
                state.apply(step_in(step))
            if state.seq != last:
                raise AssertionError(f"The tournament {row.id} has lost steps after {state.seq}.")
        replay.stored, self._kept[row.id] = state.seq, replay
        if len(self._kept) > MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return state

    def note_stored(self, state: Tournament, seq: int) -> None:
        """Once the write that took its steps up to `seq` has committed."""
        if (replay := self._kept.get(state.id)) and replay.state is state:
            replay.stored = seq
