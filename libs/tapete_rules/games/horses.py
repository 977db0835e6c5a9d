"""Horses: four seats race with one die, on a track where nothing blocks and nowhere is safe."""

from tapete.games.v1.horses_pb2 import HorsesView
from tapete.games.v1.race_pb2 import RaceCountLost
from tapete_rules.authoring import Game, Notation, Setup
from tapete_rules.families.race import OUTSIDE, PIECES, RACE_REFUSALS, SEATS, Board, Race

SIX = 6


class Horses(Race):
    notation = Notation("roll", "enter", "move HORSE", HORSE=PIECES)
    board = Board(squares=56, first_start=1, last_track_step=55, home=62)
    turn_seconds = 30
    refusals = RACE_REFUSALS | {
        "needs_six": "It takes a 6 to enter.",
        "own_horse": "A horse cannot land on one of its own colour.",
    }

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        for horses in self.pieces:
            horses[0] = 0

    def _why_not_enter(self) -> str | None:
        if OUTSIDE not in self.pieces[self.turn]:
            return "none_to_enter"
        return self._why_not_land(0) if self.dice[0] == SIX else "needs_six"

    def _why_not_move(self, horse: int) -> str | None:
        die = self.dice[0]
        return self._why_stuck(horse, die) or self._why_not_land(self.pieces[self.turn][horse] + die)

    def _why_not_land(self, step: int) -> str | None:
        return "own_horse" if step in self.pieces[self.turn] and step != self.board.home else None

    def _why_not_spend(self, verb: str, *numbers: int) -> str:
        code = self._why_not_enter() if verb == "enter" else self._why_not_move(numbers[0])
        assert code, "Every move that breaks no rule is listed."
        return code

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "roll":
            self._roll()
        elif verb == "enter":
            self._run(self.pieces[seat].index(OUTSIDE), 0)
        else:
            horse = int(args[0])
            self._run(horse, self.pieces[seat][horse] + self.dice[0])

    def _roll(self) -> None:
        self._throw(dice=1)
        self.choices = [] if self._why_not_enter() else ["enter"]
        self.choices += [f"move {horse}" for horse in range(len(PIECES)) if not self._why_not_move(horse)]
        if not self.choices:
            self._tell(RaceCountLost(seat=self.turn, counts=self.dice))
            self._end_roll(again=self.dice[0] == SIX)

    def _run(self, horse: int, step: int) -> None:
        standing = self._route().get(step)
        self._put(horse, step)
        if standing:
            self._capture(*standing[0])
        if self._is_home(self.turn):
            self._end_race()
        else:
            self._end_roll(again=self.dice[0] == SIX)

    def _view(self, seat: int | None) -> HorsesView:
        return HorsesView(
            scores=self._scores(),
            pieces=self._pieces_shown(),
            turn=self.turn,
            die=self.dice[0] if self.dice else 0,
            to_roll=self.to_roll,
            rolls=self.rolls,
            board=self.board.shown,
            choices=self._choices_shown(),
        )


GAMES = (Game("horses", "Horses", seats=(SEATS,), rules={1: Horses}),)
