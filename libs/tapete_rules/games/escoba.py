"""Escoba: capture table cards that make 15 with the card played."""

from collections.abc import Callable

from tapete.games.v1.escoba_pb2 import (
    EscobaCaptured,
    EscobaCardLaid,
    EscobaLeftoversTaken,
    EscobaPile,
    EscobaTableDealt,
    EscobaView,
)
from tapete_rules.captures import FIFTEEN, VALUE, captures
from tapete_rules.cards import SPANISH, rank, suit
from tapete_rules.deals import DealtMatch
from tapete_rules.game import Game
from tapete_rules.notation import Notation
from tapete_rules.options import Number, Setup
from tapete_rules.outcome import highest, won_by
from tapete_rules.refusal import IllegalMove, not_in_hand, not_your_turn
from tapete_rules.tally import Tally

TARGET = Number("target", "The score that wins.", default=15, low=1, high=100)
HAND, TABLE = 3, 4

MAJORITIES: dict[str, Callable[[str], bool]] = {
    "most_sevens": lambda card: rank(card) == "7",
    "most_golds": lambda card: suit(card) == "o",
    "most_cards": lambda card: True,
}


class Escoba(DealtMatch):
    notation = Notation("play CARD", "play CARD take CARD...", CARD=SPANISH)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.target = setup.number(TARGET)
        self.tally = Tally(self.seats)
        self._new_deal()

    def _new_deal(self) -> None:
        self._deal(SPANISH, each=HAND)
        self.table = self.chance.take_many(self.stock, TABLE)
        self._tell(EscobaTableDealt(cards=self.table))
        self.piles: list[list[str]] = [[] for _ in range(self.seats)]
        self.sweeps = [0] * self.seats
        self.last_capturer: int | None = None

    def _moves(self, seat: int) -> list[str]:
        return [move for card in self.hands[seat] for move in self._plays(card)] if seat == self.turn else []

    def _plays(self, card: str) -> list[str]:
        """A card that can make 15 must capture."""
        return [f"play {card} take {taken}" for taken in captures(card, self.table)] or [f"play {card}"]

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        card, taken = args[0], args[2:]
        if seat != self.turn:
            return not_your_turn()
        if card not in self.hands[seat]:
            return not_in_hand(card)
        if not taken:
            return IllegalMove("must_capture", f"{card} can make 15, so it must capture.", card=card)
        for other in taken:
            if other not in self.table:
                return IllegalMove("not_on_table", f"{other} is not on the table.", card=other)
            if taken.count(other) > 1:
                return IllegalMove("repeated_card", f"{other} is named more than once.", card=other)
        total = sum(VALUE[each] for each in (card, *taken))
        return IllegalMove("must_make_fifteen", f"Those cards make {total}, not {FIFTEEN}.", total=total)

    def _default(self, seat: int) -> str | None:
        """Take as many cards as possible, with the lowest card that does."""
        moves = self._moves(seat)
        return min(moves, key=lambda move: (-move.count(" "), VALUE[move.split()[1]]), default=None)

    def _do(self, seat: int, verb: str, *args: str) -> None:
        card, taken = args[0], args[2:]
        self.hands[seat].remove(card)
        if taken:
            self._capture(seat, card, taken)
        else:
            self.table.append(card)
            self._tell(EscobaCardLaid(seat=seat, card=card))
        if self.stock and not any(self.hands):
            for each in self._playing():
                self._draw(each, HAND)
        if any(self.hands):
            self._give_turn(self._after(seat))
        else:
            self._end_deal()

    def _capture(self, seat: int, card: str, taken: tuple[str, ...]) -> None:
        self.table = [other for other in self.table if other not in taken]
        self.piles[seat] += [card, *taken]
        self.sweeps[seat] += not self.table
        self.last_capturer = seat
        self._tell(EscobaCaptured(seat=seat, card=card, taken=taken, sweep=not self.table))

    def _end_deal(self) -> None:
        assert self.last_capturer is not None, "36 cards cannot be laid without one making 15"
        self._tell(EscobaLeftoversTaken(seat=self.last_capturer, cards=self.table))
        self.piles[self.last_capturer] += self.table
        self.table = []
        self._count()
        self._tell(self.tally.close(self.deals))
        scores = self.tally.totals
        if self.is_last_deal or (len(highest(scores)) == 1 and max(scores) >= self.target):
            self._finish(won_by(highest(scores), scores))
        else:
            self._new_deal()

    def _count(self) -> None:
        for seat, pile in enumerate(self.piles):
            if self.sweeps[seat]:
                self.tally.add("sweeps", (seat,), self.sweeps[seat])
            if "7o" in pile:
                self.tally.add("seven_of_golds", (seat,), 1)
        for code, counts in MAJORITIES.items():
            held = [sum(map(counts, pile)) for pile in self.piles]
            if len(most := highest(held)) == 1:
                self.tally.add(code, tuple(most), 1, count=max(held))

    def _view(self, seat: int | None) -> EscobaView:
        return EscobaView(
            scores=self.tally.totals,
            hand=self._hand(seat),
            hand_sizes=self._hand_sizes(),
            table=self.table,
            stock=len(self.stock),
            deal=self.deals,
            dealer=self.dealer,
            turn=self.turn,
            piles=[
                EscobaPile(cards=pile, sweeps=sweeps)
                for pile, sweeps in zip(self.piles, self.sweeps, strict=True)
            ],
            last_capturer=self.last_capturer,
            target=self.target,
            last_deal=self.tally.last_deal,
        )


GAMES = (Game("escoba", "Escoba", seats=(2, 3, 4), rules={1: Escoba}, options=(TARGET,)),)
