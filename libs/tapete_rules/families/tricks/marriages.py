"""Declaring a king with the court card next below it: 40 in trumps, 20 otherwise, each suit once a deal."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from tapete.games.v1.tricks_pb2 import MarriageDeclared
from tapete_rules.core.refusal import IllegalMove, not_in_hand
from tapete_rules.families.tricks.play import TrickMatch, side_of
from tapete_rules.pieces.cards import SPANISH_SUITS

KING, KNIGHT, JACK = "12", "11", "10"
IN_TRUMPS, IN_ANOTHER_SUIT = 40, 20


class DeclaringMatch(TrickMatch):
    """Adds `declare SUIT`, which a seat makes on its turn, before it plays its card."""

    consort: ClassVar[str]

    @abstractmethod
    def _entitled(self, seat: int) -> bool:
        """Whether the last trick lets this seat declare in the present one."""

    def _deal(self, cards: Iterable[str], each: int) -> None:
        super()._deal(cards, each)
        self.declared: dict[str, MarriageDeclared] = {}

    def _marriage(self, suit: str) -> tuple[str, str]:
        return KING + suit, self.consort + suit

    def _declarable(self, seat: int) -> list[str]:
        """What can follow `declare`, the best first."""
        hand = self.hands[seat]
        suits = [
            suit
            for suit in SPANISH_SUITS
            if KING + suit in hand and self.consort + suit in hand and suit not in self.declared
        ]
        return sorted(suits, key=lambda suit: suit != self.trump)

    def _declarations(self) -> list[str]:
        return (
            [f"declare {what}" for what in self._declarable(self.turn)] if self._entitled(self.turn) else []
        )

    def _turn_moves(self) -> list[str]:
        return super()._turn_moves() + self._declarations()

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if verb == "declare":
            return self._why_not_declare(self.turn, args[0])
        return super()._turn_refusal(verb, *args)

    def _why_not_declare(self, seat: int, what: str) -> IllegalMove:
        if not self._entitled(seat):
            return IllegalMove("must_win_trick", "You can declare only straight after a winning trick.")
        if what in self.declared:
            return IllegalMove("already_declared", "That suit has been declared in this deal.", suit=what)
        return not_in_hand(next(card for card in self._marriage(what) if card not in self.hands[seat]))

    def _turn_default(self) -> str:
        declarations = self._declarations()
        return declarations[0] if declarations else super()._turn_default()

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "declare":
            self._declare(seat, args[0])
        else:
            super()._do(seat, verb, *args)

    def _declare(self, seat: int, what: str) -> None:
        points = IN_TRUMPS if what == self.trump else IN_ANOTHER_SUIT
        self.declared[what] = MarriageDeclared(
            seat=seat, suit=what, cards=self._marriage(what), points=points
        )
        self._tell(self.declared[what])
        self.tally.add("marriage", side_of(seat), points, seat=seat, suit=what)
        if self._deal_is_over():
            self._end_deal()
