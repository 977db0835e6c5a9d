"""Games in which one seat at a time has the turn."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import ClassVar

from tapete.games.v1.common_pb2 import SeatPassed
from tapete_rules.core.match import TURN_SECONDS, Match
from tapete_rules.core.outcome import Outcome
from tapete_rules.core.question import Question
from tapete_rules.core.refusal import IllegalMove, not_your_turn


class TurnMatch(Match):
    """A game writes what the seat in `turn` may do. One with moves out of turn adds those in `_moves`."""

    turn: int
    turn_seconds: ClassVar[int] = TURN_SECONDS
    question: Question | None = None

    @abstractmethod
    def _turn_moves(self) -> list[str]:
        """The legal moves of the seat on turn, each in its canonical spelling. There is at least one."""

    @abstractmethod
    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        """Why the seat on turn may not make a move that is readable but not listed."""

    @abstractmethod
    def _turn_default(self) -> str:
        """The legal move of a seat that is late. Played again and again, it must bring the match to an end."""

    def _waiting(self) -> list[int]:
        if self.question and self.question.asked:
            return list(self.question.asked)
        return [self.turn]

    def _moves(self, seat: int) -> list[str]:
        if self.question and self.question.asked:
            return list(self.question.answers) if seat in self.question.asked else []
        return self._turn_moves() if seat == self.turn else []

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if self.question and (refusal := self.question.why_not(seat, verb)):
            return refusal
        return self._turn_refusal(verb, *args) if seat == self.turn else not_your_turn()

    def _default(self, seat: int) -> str | None:
        if self.question and self.question.asked:
            return self.question.default if seat in self.question.asked else None
        return self._turn_default() if seat == self.turn else None

    def parting_move(self, seat: int) -> str | None:
        if self.question and seat in self.question.asked:
            return self.question.parting
        return self.default_move(seat)

    def _after(self, seat: int) -> int:
        return (seat + 1) % self.seats

    def _give_turn(self, seat: int) -> None:
        """Start this seat's turn and its clock. Call it as the match is dealt, and whenever a turn ends."""
        self.turn = seat
        self._restart_clock(self.turn_seconds)

    def _pass_until(self, can_move: Callable[[int], object], seats: Iterable[int]) -> list[int]:
        """Give the turn to the first of these seats that can move. Returns those passed: all, if none can."""
        passed = []
        for seat in seats:
            if can_move(seat):
                self._give_turn(seat)
                break
            passed.append(seat)
            self._tell(SeatPassed(seat=seat))
        return passed

    def _finish_or(self, outcome: Outcome | None, play_on: Callable[[], None]) -> None:
        """End the match if there is an outcome. Otherwise play on, unless a question must be answered first."""
        if outcome:
            self._finish(outcome)
        elif self.question and self.question.asked:
            self._restart_clock()
        else:
            play_on()
