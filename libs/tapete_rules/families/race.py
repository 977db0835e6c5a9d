"""What Ludo and Horses share: four pieces a seat, run by dice round one track and up a lane of its own."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from tapete.games.v1 import race_pb2
from tapete.games.v1.race_pb2 import (
    RaceBoard,
    RaceChoice,
    RacePieceCaptured,
    RacePieceMoved,
    RacePieces,
    RacePlace,
    RaceRolled,
)
from tapete_rules.core.options import Setup
from tapete_rules.core.outcome import won_by_highest
from tapete_rules.core.refusal import IllegalMove
from tapete_rules.core.seating import in_turn
from tapete_rules.core.turn_taking import TurnMatch

SEATS = 4
PIECES = ("0", "1", "2", "3")
OUTSIDE = -1
"""The step of a piece that has yet to enter."""
MOST_ROLLS = 5_000

RACE_REFUSALS = {
    "must_roll": "You must roll first.",
    "must_move": "You must play what you have rolled.",
    "none_to_enter": "All your pieces have entered.",
    "not_entered": "That piece has not entered yet.",
    "already_home": "That piece is home.",
    "overshoots_home": "A piece must reach home by an exact count.",
}

Route = dict[int, list[tuple[int, int]]]
"""Who stands in one seat's way: for each occupied step of its route short of home, the (seat, piece)s."""


@dataclass(frozen=True)
class Board:
    """A piece's place is its step: how far it has gone from its own seat's start square."""

    squares: int
    first_start: int
    last_track_step: int
    home: int
    safe: frozenset[int] = frozenset()
    seats: int = SEATS

    def for_seats(self, seats: int) -> "Board":
        return self._smaller.get(seats, self)

    @cached_property
    def _smaller(self) -> dict[int, "Board"]:
        return {seats: replace(self, seats=seats) for seats in range(2, self.seats)}

    @cached_property
    def _between_starts(self) -> int:
        """Two seats start opposite each other. Three leave the last start empty."""
        return self.squares // (2 if self.seats == 2 else SEATS)

    @cached_property
    def shown(self) -> RaceBoard:
        return RaceBoard(
            track_squares=self.squares,
            lane_squares=self.home - self.last_track_step - 1,
            starts=[self.square(seat, 0) for seat in range(self.seats)],
            turnings=[self.square(seat, self.last_track_step) for seat in range(self.seats)],
            safe=sorted(self.safe),
        )

    @cached_property
    def places(self) -> list[list[RacePlace]]:
        """By seat and step. The place outside is last, so that the step OUTSIDE finds it too."""
        track, lane = range(self.last_track_step + 1), range(1, self.shown.lane_squares + 1)
        return [
            [
                *(RacePlace(area=race_pb2.RACE_AREA_TRACK, square=self.square(seat, step)) for step in track),
                *(RacePlace(area=race_pb2.RACE_AREA_LANE, square=square) for square in lane),
                RacePlace(area=race_pb2.RACE_AREA_HOME),
                RacePlace(area=race_pb2.RACE_AREA_OUTSIDE),
            ]
            for seat in range(self.seats)
        ]

    def on_track(self, step: int) -> bool:
        return 0 <= step <= self.last_track_step

    def square(self, seat: int, step: int) -> int:
        """The track's squares count from 1. Off the track it is 0."""
        if not self.on_track(step):
            return 0
        return (self.first_start - 1 + seat * self._between_starts + step) % self.squares + 1

    def route(self, seat: int, pieces: Sequence[Sequence[int]]) -> Route:
        route: Route = {}
        last = self.last_track_step
        for owner, steps in enumerate(pieces):
            head_start = (owner - seat) * self._between_starts
            for piece, step in enumerate(steps):
                if owner == seat:
                    if OUTSIDE < step < self.home:
                        route.setdefault(step, []).append((owner, piece))
                elif OUTSIDE < step <= last and (met := (step + head_start) % self.squares) <= last:
                    route.setdefault(met, []).append((owner, piece))
        return route


class Race(TurnMatch):
    """One clock runs for a seat's whole turn, with any further rolls that it earns."""

    board: Board
    refusals: ClassVar[Mapping[str, str]]
    """The sentence for each code."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.board = self.board.for_seats(self.seats)
        self.pieces = [[OUTSIDE] * len(PIECES) for _ in range(self.seats)]
        self.dice: list[int] = []
        self.rolls = 0
        # Worked out once after each move, which must anyway find whether a die is lost.
        self.choices = ["roll"]
        self._give_turn(self.chance.below(self.seats))

    @abstractmethod
    def _why_not_spend(self, verb: str, *numbers: int) -> str:
        """The code of the rule that an unlisted `enter` or `move` breaks, once the seat has rolled."""

    @property
    def to_roll(self) -> bool:
        return self.choices == ["roll"]

    def _turn_moves(self) -> list[str]:
        return list(self.choices)

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if self.to_roll:
            code = "must_roll"
        else:
            code = "must_move" if verb == "roll" else self._why_not_spend(verb, *map(int, args))
        return IllegalMove(code, self.refusals[code])

    def _turn_default(self) -> str:
        """Roll, or enter, or else move the piece that is furthest on as far as it can go."""
        if self.choices[0] in ("roll", "enter"):
            return self.choices[0]
        return max(self.choices, key=self._lead)

    def _lead(self, move: str) -> tuple[int, list[int]]:
        piece, *count = map(int, move.split()[1:])
        return self.pieces[self.turn][piece], count

    def _route(self) -> Route:
        return self.board.route(self.turn, self.pieces)

    def _why_stuck(self, piece: int, count: int) -> str | None:
        """The code of what keeps a piece from going `count` steps even on an empty board."""
        step = self.pieces[self.turn][piece]
        if step == OUTSIDE:
            return "not_entered"
        if step == self.board.home:
            return "already_home"
        return "overshoots_home" if step + count > self.board.home else None

    def _throw(self, dice: int) -> None:
        self.dice = [self.chance.die() for _ in range(dice)]
        self.rolls += 1
        self._tell(RaceRolled(seat=self.turn, dice=self.dice))

    def _put(self, piece: int, step: int) -> None:
        own = self.pieces[self.turn]
        path = self.board.places[self.turn][own[piece] + 1 : step + 1]
        self._tell(RacePieceMoved(seat=self.turn, piece=piece, from_step=own[piece], to_step=step, path=path))
        own[piece] = step

    def _capture(self, owner: int, piece: int) -> None:
        step = self.pieces[owner][piece]
        self._tell(RacePieceCaptured(seat=owner, piece=piece, from_step=step, by_seat=self.turn))
        self.pieces[owner][piece] = OUTSIDE

    def _is_home(self, seat: int) -> bool:
        return min(self.pieces[seat]) == self.board.home

    def _end_roll(self, *, again: bool) -> None:
        self.choices = ["roll"]
        if self.rolls >= MOST_ROLLS:
            self._end_race()
        elif not again or self._is_home(self.turn):
            following = in_turn(self.turn + 1, self.seats)
            self._give_turn(next(seat for seat in following if not self._is_home(seat)))

    def _end_race(self) -> None:
        self._finish(won_by_highest(self._scores()))

    def _scores(self) -> list[int]:
        return [sum(step for step in steps if step != OUTSIDE) for steps in self.pieces]

    def _pieces_shown(self) -> list[RacePieces]:
        return [
            RacePieces(
                steps=steps,
                squares=[self.board.square(seat, step) for step in steps],
                places=[self.board.places[seat][step] for step in steps],
            )
            for seat, steps in enumerate(self.pieces)
        ]

    def _choices_shown(self) -> list[RaceChoice]:
        return [] if self.to_roll or self.outcome() else [self._choice(move) for move in self.choices]

    def _choice(self, move: str) -> RaceChoice:
        own, places = self.pieces[self.turn], self.board.places[self.turn]
        if move == "enter":
            return RaceChoice(move=move, piece=own.index(OUTSIDE), to=places[0])
        piece, *count = map(int, move.split()[1:])
        return RaceChoice(move=move, piece=piece, to=places[own[piece] + (count or self.dice)[0]])
