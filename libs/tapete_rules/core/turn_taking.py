"""Games in which one seat at a time has the turn."""

from abc import abstractmethod
from typing import ClassVar

from tapete_rules.core.match import TURN_SECONDS, Match
from tapete_rules.core.refusal import IllegalMove, not_your_turn


class TurnMatch(Match):
    """A game writes what the seat in `turn` may do. One with moves out of turn adds those in `_moves`."""

    turn: int
    turn_seconds: ClassVar[int] = TURN_SECONDS

    @abstractmethod
    def _turn_moves(self) -> list[str]: ...

    @abstractmethod
    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove: ...

    @abstractmethod
    def _turn_default(self) -> str: ...

    def _waiting(self) -> list[int]:
        return [self.turn]

    def _moves(self, seat: int) -> list[str]:
        return self._turn_moves() if seat == self.turn else []

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        return self._turn_refusal(verb, *args) if seat == self.turn else not_your_turn()

    def _default(self, seat: int) -> str | None:
        return self._turn_default() if seat == self.turn else None

    def _after(self, seat: int) -> int:
        return (seat + 1) % self.seats

    def _give_turn(self, seat: int) -> None:
        self.turn = seat
        self._restart_clock(self.turn_seconds)
