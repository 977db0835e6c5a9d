"""Ludo and Horses: enter, capture, get out of harm's way, and otherwise run the leading piece."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, TypeVar

from tapete.games.v1.horses_pb2 import HorsesView
from tapete.games.v1.ludo_pb2 import LudoView
from tapete_bots.bot import Bot
from tapete_rules.families.race import Board, Route
from tapete_rules.games.horses import Horses
from tapete_rules.games.ludo import CAPTURE_BONUS, PAIRS, Ludo, is_safe, side

RaceView = TypeVar("RaceView", LudoView, HorsesView)

ENTERING = 15
"""What it is worth, in steps, for a piece to be on the board at all."""


class RaceBot(Bot[RaceView]):
    board: ClassVar[Board]
    reach: ClassVar[int]
    """How far one roll can carry a rival."""
    bonus: ClassVar[int]
    _own_side: tuple[int, ...]

    def _side(self, seats: int) -> tuple[int, ...]:
        return (self.seat,)

    def _is_rival(self, seat: int) -> bool:
        return seat not in self._own_side

    @abstractmethod
    def _is_sheltered(self, step: int, others: int) -> bool:
        """Whether a piece that shares this track step with `others` is safe from capture."""

    @abstractmethod
    def _run_of(self, move: str, view: RaceView) -> tuple[int, int]:
        """The piece that a `move` moves, and how far."""

    def choose(self, view: RaceView, legal: Sequence[str]) -> str:
        if len(legal) == 1:
            return legal[0]
        pieces = [list(seat.steps) for seat in view.pieces]
        self._own_side = self._side(len(pieces))
        route = self.board.for_seats(len(pieces)).route(self.seat, pieces)

        def gain(move: str) -> float:
            if move == "enter":
                return ENTERING + self._arriving(0, route, pieces)
            piece, count = self._run_of(move, view)
            step = pieces[self.seat][piece]
            escaped = self._risk(step, len(route[step]) - 1, route)
            leading = count * step / self.board.home if self.board.on_track(step) else 0
            return leading + escaped + self._arriving(step + count, route, pieces)

        return max(legal, key=gain)

    def _arriving(self, step: int, route: Route, pieces: list[list[int]]) -> float:
        if not self.board.on_track(step):
            return self.bonus / 2 if step == self.board.home else 0
        standing = route.get(step, [])
        if standing and self._is_rival(standing[0][0]) and not self._is_sheltered(step, 0):
            owner, piece = standing[0]
            return self.bonus + (ENTERING + pieces[owner][piece]) / 2 - self._risk(step, 0, route)
        return -self._risk(step, len(standing), route)

    def _risk(self, step: int, others: int, route: Route) -> float:
        """The steps that a piece here can expect to lose. Even with no rival close, one may come."""
        if not self.board.on_track(step) or self._is_sheltered(step, others):
            return 0
        behind = (route.get((step - gap) % self.board.squares, []) for gap in range(1, self.reach + 1))
        chasers = sum(self._is_rival(owner) for there in behind for owner, _ in there)
        return (0.1 + chasers / 6) * (ENTERING + step)


class LudoBot(RaceBot[LudoView]):
    board, reach, bonus = Ludo.board, 10, CAPTURE_BONUS

    def _side(self, seats: int) -> tuple[int, ...]:
        return side(self.seat, seats, pairs=bool(self.options[PAIRS.name]))

    def _is_sheltered(self, step: int, others: int) -> bool:
        return others > 0 or is_safe(step)

    def _run_of(self, move: str, view: LudoView) -> tuple[int, int]:
        _, piece, count = move.split()
        return int(piece), int(count)


class HorsesBot(RaceBot[HorsesView]):
    board, reach, bonus = Horses.board, 6, 0

    def _is_sheltered(self, step: int, others: int) -> bool:
        return False

    def _run_of(self, move: str, view: HorsesView) -> tuple[int, int]:
        return int(move.split()[1]), view.die


BOTS = {"ludo": LudoBot, "horses": HorsesBot}
