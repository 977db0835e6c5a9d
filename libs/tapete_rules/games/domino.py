"""Domino: shed five tiles, until the others are over 30 pips. Domino Express is one deal."""

from functools import partial

from tapete.games.v1.domino_pb2 import DominoInLine, DominoPlayed, DominoShowdown, DominoView, ShownDominoes
from tapete_rules.authoring import (
    Deal,
    Elimination,
    Flag,
    Game,
    IllegalMove,
    JackpotKind,
    Notation,
    Setup,
    TurnMatch,
    must_open_with,
    must_play,
    not_in_hand,
    score_line,
)
from tapete_rules.families.elimination import ANSWERS
from tapete_rules.pieces.tiles import HALVES, SPELLINGS, is_double, other_half, pips, weight

BLOCK = Flag("block", "Nobody draws: a seat with nothing to play is passed.")

TURN_FORMS = ("play TILE", "play TILE left", "play TILE right", "draw")
NOTATION = Notation(*TURN_FORMS, *ANSWERS, TILE=SPELLINGS)
EXPRESS_NOTATION = Notation(*TURN_FORMS, TILE=SPELLINGS)
LIMIT = 30


def right_to_open(tile: str) -> tuple[bool, tuple[int, int]]:
    """The highest double opens; failing that, the heaviest tile."""
    return is_double(tile), weight(tile)


class Domino(TurnMatch):
    pauses = TurnMatch.pauses | {DominoShowdown: 2}

    def __init__(self, setup: Setup, *, express: bool = False) -> None:
        super().__init__(setup)
        self.deal = Deal(setup, self._events)
        self.elimination = Elimination(self.deal, None if express else LIMIT, rejoining=True)
        self.question = self.elimination.question
        self.notation = EXPRESS_NOTATION if express else NOTATION
        self.block = setup.flag(BLOCK)
        self.last_showdown: DominoShowdown | None = None
        self._start_deal()

    def _start_deal(self) -> None:
        self.deal.start(HALVES, each=5)
        self._give_turn(self.deal.first_seat)
        self.line: list[DominoInLine] = []
        self.opening = 0
        self._give_turn(max(self.deal.playing(), key=lambda seat: right_to_open(self._opener(seat))))

    def _opener(self, seat: int) -> str:
        return max(self.deal.hands[seat], key=right_to_open)

    def _ends(self) -> dict[str, int]:
        return {"left": self.line[0].left, "right": self.line[-1].right}

    def _options(self, seat: int) -> list[str]:
        """Play if you can; failing that, draw; failing that, nothing."""
        if not self.line:
            return [f"play {self._opener(seat)}"]
        ends = self._ends().items()
        plays = [
            f"play {tile} {end}"
            for tile in self.deal.hands[seat]
            for end, half in ends
            if half in HALVES[tile]
        ]
        return plays or (["draw"] if self.deal.stock and not self.block else [])

    def _turn_moves(self) -> list[str]:
        return self._options(self.turn)

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if verb == "draw":
            return IllegalMove("no_drawing", "Nobody draws at this table.") if self.block else must_play()
        tile, *end = args
        if tile not in self.deal.hands[self.turn]:
            return not_in_hand(tile)
        if not self.line:
            return must_open_with(self._opener(self.turn))
        if not end:
            return IllegalMove("must_name_end", "Say which end the tile goes on: left or right.")
        half = self._ends()[end[0]]
        sentence = f"{tile} does not match the {half} at the {end[0]} end."
        return IllegalMove("must_match_end", sentence, piece=tile, end=end[0], pips=half)

    def _turn_default(self) -> str:
        moves = self._turn_moves()
        return "draw" if "draw" in moves else max(moves, key=lambda move: weight(move.split()[1]))

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb in ANSWERS:
            self.elimination.answer(seat, verb)
            if not self.elimination.question.asked:
                self._start_deal()
        elif verb == "draw":
            self.deal.draw(seat)
            if not self._options(seat):
                self._offer_turn(seat)
        else:
            self._place(*args)
            if self.deal.hands[seat]:
                self._offer_turn(seat + 1)
            else:
                self._show_hands([seat], blocked=False)

    def _place(self, tile: str, end: str = "") -> None:
        left, right = HALVES[tile]
        if end == "left":
            left, right = other_half(tile, self.line[0].left), self.line[0].left
            self.opening += 1
        elif end == "right":
            left, right = self.line[-1].right, other_half(tile, self.line[-1].right)
        placed = DominoInLine(tile=tile, left=left, right=right)
        self.line.insert(0 if end == "left" else len(self.line), placed)
        self.deal.hands[self.turn].remove(tile)
        self._tell(DominoPlayed(seat=self.turn, placed=placed, end=end))

    def _offer_turn(self, first: int) -> None:
        """Pass for each seat that has no move. If none has one, the deal is blocked."""
        seats = self._pass_until(self._options, self.deal.seats_from(first))
        if len(seats) < len(self.deal.playing()):
            return
        fewest = min(pips(self.deal.hands[seat]) for seat in seats)
        self._show_hands(
            [seat for seat in sorted(seats) if pips(self.deal.hands[seat]) == fewest], blocked=True
        )

    def _show_hands(self, winners: list[int], *, blocked: bool) -> None:
        hands = [
            ShownDominoes(seat=seat, tiles=self.deal.hands[seat], pips=pips(self.deal.hands[seat]))
            for seat in self.deal.seats_from(0)
        ]
        self.last_showdown = DominoShowdown(blocked=blocked, winners=winners, hands=hands, line=self.line)
        self._tell(self.last_showdown)
        lines = [score_line("fewest_pips" if blocked else "played_out", [seat], 0) for seat in winners]
        lines += [
            score_line("pips", [hand.seat], hand.pips, tiles=" ".join(hand.tiles))
            for hand in hands
            if hand.seat not in winners
        ]
        self._finish_or(self.elimination.score(lines, winners=winners), self._start_deal)

    def _view(self, seat: int | None) -> DominoView:
        return DominoView(
            scores=self.elimination.scores,
            hand=self.deal.hand(seat),
            hand_sizes=self.deal.hand_sizes(),
            deal=self.deal.number,
            turn=self.turn,
            boneyard=len(self.deal.stock),
            line=self.line,
            opening=self.opening,
            standing=self.elimination.standing(),
            last_showdown=self.last_showdown,
            last_deal=self.elimination.last_deal,
        )


GAMES = (
    Game(
        "domino", "Domino", seats=(2, 3, 4), rules={1: Domino}, options=(BLOCK,), jackpot=JackpotKind.STREAK
    ),
    Game(
        "domino-express",
        "Domino Express",
        seats=(2, 3, 4),
        rules={1: partial(Domino, express=True)},
        options=(BLOCK,),
        jackpot=JackpotKind.STREAK,
    ),
)
