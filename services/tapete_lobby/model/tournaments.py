"""A tournament as the lobby holds it: a row that sums it up, and the state that its steps give."""

from dataclasses import dataclass, field

from tapete.v1 import tournaments_pb2 as pb
from tapete_lobby.model.tickets import TOURNAMENT, Reason
from tapete_log.tournaments import steps
from tapete_log.tournaments.knockout import BracketMatch, Knockout
from tapete_log.tournaments.tournament import Tournament

NEVER = 2**62
BY_OPERATOR = "operator"
"""All that players are told of why an operator called one off."""


@dataclass(kw_only=True)
class TournamentRow:
    """Enough to list it, and to know when to look at it again."""

    id: str
    game: str
    opened: str
    """Its first step, as JSON."""
    secret: str
    starts_at: int
    state: int = pb.TOURNAMENT_STATE_OPEN
    entrants: int = 0
    ended_at: int = 0
    reason: str = ""
    """Why it was called off, as players are told."""
    seq: int = 0
    calls_from: int = 0
    """No call counts as made before this, which is when the lobby last came back from an outage or maintenance."""
    due_at: int = NEVER
    version: int = 0
    changed_at: int = 0

    @property
    def opening(self) -> steps.Opened:
        return steps.Opened.model_validate_json(self.opened)

    def call_ends_at(self, match: BracketMatch, call_ms: int) -> int:
        return max(match.called_at, self.calls_from) + call_ms


@dataclass
class LiveTournament:
    """One that was not over when a write loaded it. `UnitOfWork.advance` takes its steps."""

    row: TournamentRow
    state: Tournament
    new_steps: list[steps.Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._old_calls = {(match, match.table) for match in self.calls}

    @property
    def queue(self) -> str:
        return TOURNAMENT + self.row.id

    @property
    def calls(self) -> list[BracketMatch]:
        """The matches of a knockout that wait for their players, oldest first."""
        return list(self.state.play.called) if isinstance(self.state.play, Knockout) else []

    @property
    def new_calls(self) -> list[BracketMatch]:
        return [match for match in self.calls if (match, match.table) not in self._old_calls]

    def call_again(self, now: int) -> None:
        """Its waiting players are told afresh, and have their whole time."""
        self.row.calls_from = now
        self._old_calls.clear()

    def time(self, now: int) -> int:
        """For its next step. Another replica's clock may have been ahead."""
        return max(now, self.state.at)

    def why_no_seat(self, player: str, now: int) -> Reason | None:
        state, play = self.state, self.state.play
        if state.end or (play and play.is_done(now)):
            return Reason.TOURNAMENT_OVER
        if player not in state.named:
            return Reason.NOT_ENTERED
        if isinstance(play, Knockout) and player not in play.match_of[player].players:
            return Reason.KNOCKED_OUT
        return None

    def sum_up(self) -> None:
        """Bring the row up to the state."""
        row, state, end = self.row, self.state, self.state.end
        row.seq, row.entrants = state.seq, len(state.named)
        if isinstance(end, steps.CalledOff):
            row.state, row.reason = pb.TOURNAMENT_STATE_CALLED_OFF, BY_OPERATOR if end.by else end.why
        elif end or state.play:
            row.state = pb.TOURNAMENT_STATE_FINISHED if end else pb.TOURNAMENT_STATE_RUNNING
        if end:
            row.ended_at, row.due_at = end.at, NEVER
