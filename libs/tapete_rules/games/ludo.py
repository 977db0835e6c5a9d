"""Ludo, as Parchís is played, in pairs or alone: two dice, safe squares, bridges and bonuses."""

from itertools import combinations

from tapete.games.v1.ludo_pb2 import LudoView
from tapete.games.v1.race_pb2 import RaceBonusEarned, RaceCountLost, RaceThirdDouble
from tapete_rules.authoring import Flag, Game, Notation, Setup, side_of
from tapete_rules.families.race import OUTSIDE, PIECES, RACE_REFUSALS, SEATS, Board, Race, Route

SAFE = frozenset({5, 22, 39, 56, 12, 17, 29, 34, 46, 51, 63, 68})
FIVE = 5
CAPTURE_BONUS = 20
HOME_BONUS = 10
PAIRS = Flag("pairs", "Four seats play in pairs, and not each for themselves.", default=True, since=2)


class Ludo(Race):
    notation = Notation("roll", "enter", "move PIECE N", PIECE=PIECES)
    board = Board(squares=68, first_start=5, last_track_step=63, home=71, safe=SAFE)
    turn_seconds = 45
    refusals = RACE_REFUSALS | {
        "must_spend_bonus": "You must spend your bonus first, whole, on one piece.",
        "must_open_bridge": "On doubles you must open your bridge first.",
        "must_enter": "You must enter a piece when you can.",
        "needs_five": "It takes a 5, or two dice that add up to 5, to enter.",
        "no_such_die": "You have no die of that number to spend.",
        "bridge_in_the_way": "No piece can pass a bridge.",
        "square_full": "A square holds two pieces at most.",
        "cannot_rebuild_bridge": "The same two pieces cannot make a bridge again this turn.",
    }

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.sides = [side(seat, self.seats, pairs=setup.flag(PAIRS)) for seat in range(self.seats)]

    def _give_turn(self, seat: int) -> None:
        super()._give_turn(seat)
        self.unspent: list[int] = []
        self.bonus = 0
        self.doubles = 0
        self.last_moved: int | None = None
        self.to_open: list[int] = []
        self.kept_apart: list[tuple[int, int]] = []

    # What may be played.

    def _spendings(self) -> list[str]:
        """A bonus comes first; then opening a bridge on doubles; then entering; then any die."""
        route, everyone = self._route(), list(range(len(PIECES)))
        if self.bonus:
            return self._runs(everyone, [self.bonus], route)
        counts = sorted(set(self.unspent))
        if opening := self._runs(self.to_open, counts, route):
            return opening
        return self._runs(everyone, counts, route) if self._why_not_enter(route) else ["enter"]

    def _runs(self, pieces: list[int], counts: list[int], route: Route) -> list[str]:
        return [
            f"move {piece} {count}"
            for piece in pieces
            for count in counts
            if not (self._why_stuck(piece, count) or self._why_barred(piece, count, route))
        ]

    def _why_not_enter(self, route: Route) -> str | None:
        if OUTSIDE not in self.pieces[self.turn]:
            return "none_to_enter"
        if FIVE not in self.unspent and sum(self.unspent) != FIVE:
            return "needs_five"
        return "square_full" if len(route.get(0, ())) == 2 else None

    def _why_barred(self, piece: int, count: int, route: Route) -> str | None:
        start = self.pieces[self.turn][piece]
        for step in range(start + 1, start + count):
            if step in route and len(passed := route[step]) == 2 and passed[0][0] == passed[1][0]:
                return "bridge_in_the_way"
        match route.get(start + count):
            case [_, _]:
                return "square_full"
            case [(self.turn, other)] if (min(piece, other), max(piece, other)) in self.kept_apart:
                return "cannot_rebuild_bridge"
        return None

    def _why_not_spend(self, verb: str, *numbers: int) -> str:
        if self.bonus and numbers[1:] != (self.bonus,):
            return "must_spend_bonus"
        duty = "must_enter" if self.choices == ["enter"] else "must_open_bridge"
        if verb == "enter":
            return self._why_not_enter(self._route()) or duty
        piece, count = numbers
        if not self.bonus and count not in self.unspent:
            return "no_such_die"
        return self._why_stuck(piece, count) or self._why_barred(piece, count, self._route()) or duty

    # What it does.

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "roll":
            self._roll()
        elif verb == "enter":
            self._spend(FIVE)
            self._run(self.pieces[seat].index(OUTSIDE), 0)
        else:
            piece, count = map(int, args)
            self._spend(count)
            self._run(piece, self.pieces[seat][piece] + count)

    def _roll(self) -> None:
        self._throw(dice=2)
        self.doubles = self.doubles + 1 if self.dice[0] == self.dice[1] else 0
        if self.doubles == 3:
            self._pay_for_third_double()
            return
        self.unspent = list(self.dice)
        bridges = self._bridges() if self.doubles else []
        self.to_open = sorted(piece for bridge in bridges for piece in bridge)
        self.kept_apart += bridges
        self._go_on()

    def _bridges(self) -> list[tuple[int, int]]:
        own = self.pieces[self.turn]
        return [
            (one, other)
            for one, other in combinations(range(len(own)), 2)
            if OUTSIDE < own[one] == own[other] < self.board.home
        ]

    def _pay_for_third_double(self) -> None:
        own, piece = self.pieces[self.turn], self.last_moved
        if piece is not None and self.board.on_track(own[piece]):
            self._tell(RaceThirdDouble(seat=self.turn, piece=piece, from_step=own[piece]))
            own[piece] = OUTSIDE
        else:
            self._tell(RaceThirdDouble(seat=self.turn))
        self._end_roll(again=False)

    def _spend(self, count: int) -> None:
        """The bonus, or one die, or the two dice that add up to an entry."""
        if self.bonus:
            self.bonus = 0
        elif count in self.unspent:
            self.unspent.remove(count)
        else:
            self.unspent = []

    def _run(self, piece: int, step: int) -> None:
        seat, standing = self.turn, self._route().get(step)
        self._put(piece, step)
        self.last_moved = piece
        if piece in self.to_open:
            self.to_open = []
        if all(map(self._is_home, self.sides[seat])):
            self.unspent = []
            self._end_race()
            return
        if step == self.board.home:
            self._earn(HOME_BONUS)
        elif standing and standing[0][0] not in self.sides[seat] and not is_safe(step):
            self._capture(*standing[0])
            self._earn(CAPTURE_BONUS)
        self._go_on()

    def _earn(self, bonus: int) -> None:
        self.bonus = bonus
        self._tell(RaceBonusEarned(seat=self.turn, steps=bonus))

    def _go_on(self) -> None:
        """Offer what is left to spend, and drop what no piece can use."""
        while self.bonus or self.unspent:
            self.choices = self._spendings()
            if self.choices:
                return
            self._tell(RaceCountLost(seat=self.turn, counts=[self.bonus] if self.bonus else self.unspent))
            if self.bonus:
                self.bonus = 0
            else:
                self.unspent = []
        self._end_roll(again=self.doubles > 0)

    def _scores(self) -> list[int]:
        gone = super()._scores()
        return [sum(gone[seat] for seat in seats) for seats in self.sides]

    def _view(self, seat: int | None) -> LudoView:
        return LudoView(
            scores=self._scores(),
            pieces=self._pieces_shown(),
            turn=self.turn,
            dice=self.dice,
            unspent=self.unspent,
            bonus=self.bonus,
            doubles=self.doubles,
            last_moved=self.last_moved,
            rolls=self.rolls,
            board=self.board.shown,
            choices=self._choices_shown(),
        )


def side(seat: int, seats: int, *, pairs: bool) -> tuple[int, ...]:
    """The seat and its partner, if it has one."""
    return side_of(seat) if pairs and seats == SEATS else (seat,)


def is_safe(step: int) -> bool:
    """The safe squares lie at the same steps from every entry square."""
    return Ludo.board.square(0, step) in SAFE


GAMES = (
    Game(
        "ludo",
        "Ludo",
        seats=(2, 3, 4),
        seats_since={2: 2, 3: 2},
        rules={1: Ludo, 2: Ludo},
        options=(PAIRS,),
        in_pairs=True,
        pairs_option=PAIRS,
    ),
)
