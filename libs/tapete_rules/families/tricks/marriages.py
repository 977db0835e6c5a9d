"""Declaring a king with the court card next below it: 40 in trumps, 20 otherwise, each suit once a deal."""

from tapete.games.v1.tricks_pb2 import MarriageDeclared
from tapete_rules.core.refusal import IllegalMove, not_in_hand
from tapete_rules.core.seating import side_of
from tapete_rules.families.deal import Deal
from tapete_rules.families.tally import Tally
from tapete_rules.pieces.cards import SPANISH_SUITS

KING, KNIGHT, JACK = "12", "11", "10"
IN_TRUMPS, IN_ANOTHER_SUIT = 40, 20


class Marriages:
    """The move `declare SUIT`, for one deal. The game says when a seat is entitled to make it."""

    def __init__(self, deal: Deal, tally: Tally, *, trump: str, consort: str) -> None:
        self.deal, self.tally, self.trump, self.consort = deal, tally, trump, consort
        self.declared: dict[str, MarriageDeclared] = {}

    def moves(self, seat: int) -> list[str]:
        """The declarations that the seat holds, the best first."""
        hand = self.deal.hands[seat]
        suits = [
            suit
            for suit in SPANISH_SUITS
            if KING + suit in hand and self.consort + suit in hand and suit not in self.declared
        ]
        return [f"declare {suit}" for suit in sorted(suits, key=lambda suit: suit != self.trump)]

    def why_not(self, seat: int, suit: str, *, entitled: bool) -> IllegalMove:
        if not entitled:
            return IllegalMove("must_win_trick", "You can declare only straight after a winning trick.")
        if suit in self.declared:
            return IllegalMove("already_declared", "That suit has been declared in this deal.", suit=suit)
        return not_in_hand(next(card for card in self._cards(suit) if card not in self.deal.hands[seat]))

    def declare(self, seat: int, suit: str) -> None:
        points = IN_TRUMPS if suit == self.trump else IN_ANOTHER_SUIT
        self.declared[suit] = MarriageDeclared(seat=seat, suit=suit, cards=self._cards(suit), points=points)
        self.deal.events.tell(self.declared[suit])
        self.tally.add("marriage", side_of(seat), points, seat=seat, suit=suit)

    def _cards(self, suit: str) -> tuple[str, str]:
        return KING + suit, self.consort + suit
