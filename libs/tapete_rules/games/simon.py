"""Simon: repeat a sequence of colours that grows by one each round."""

from tapete.games.v1.simon_pb2 import SimonFailed, SimonLengthened, SimonPressed, SimonView
from tapete_rules.authoring import Game, IllegalMove, Match, Notation, Outcome, Setup, StakeKind

COLOURS = ("red", "green", "blue", "yellow")
LONGEST = 100
PRESS_SECONDS = 5
PAUSE_SECONDS = 2
"""For an app to draw breath before it shows a sequence."""


class Simon(Match):
    notation = Notation("press COLOUR", COLOUR=COLOURS)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.sequence: list[str] = []
        self.score = 0
        self._lengthen()

    @property
    def colour_milliseconds(self) -> int:
        return max(300, 825 - 25 * len(self.sequence))

    def _lengthen(self) -> None:
        self.sequence.append(COLOURS[self.chance.below(len(COLOURS))])
        self.pressed = 0
        self._tell(SimonLengthened(colour=self.sequence[-1], length=len(self.sequence)))
        showing = len(self.sequence) * self.colour_milliseconds / 1000
        self._restart_clock(PAUSE_SECONDS + showing + PRESS_SECONDS)

    def _waiting(self) -> list[int]:
        return [0]

    def _moves(self, seat: int) -> list[str]:
        return [f"press {colour}" for colour in COLOURS]

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        raise AssertionError("Every readable press is legal.")

    def _default(self, seat: int) -> None:
        return None

    def _time_out(self, seat: int) -> None:
        self._fail("")

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if args[0] != self.sequence[self.pressed]:
            self._fail(args[0])
            return
        self.pressed += 1
        self._tell(SimonPressed(colour=args[0]))
        if self.pressed < len(self.sequence):
            self._restart_clock(PRESS_SECONDS)
            return
        self.score = self.pressed
        if self.score < LONGEST:
            self._lengthen()
        else:
            self._finish(Outcome((0,), (self.score,)))

    def _fail(self, pressed: str) -> None:
        self._tell(SimonFailed(expected=self.sequence[self.pressed], pressed=pressed))
        self._finish(Outcome((), (self.score,)))

    def _view(self, seat: int | None) -> SimonView:
        return SimonView(
            scores=[self.score],
            sequence=self.sequence,
            colour_milliseconds=self.colour_milliseconds,
            pressed=self.pressed,
        )


GAMES = (Game("simon", "Simon", seats=(1,), rules={1: Simon}, stake=StakeKind.NONE),)
