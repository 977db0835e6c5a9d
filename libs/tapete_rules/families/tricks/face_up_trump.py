"""A stock to draw from after each trick, above a face-up trump that the seven can be swapped for."""

from collections.abc import Sequence

from tapete.games.v1.tricks_pb2 import TrumpSwapped
from tapete_rules.core.refusal import IllegalMove, not_in_hand
from tapete_rules.core.seating import partner
from tapete_rules.families.deal import Deal
from tapete_rules.families.tricks.trick import SPANISH_RANKING
from tapete_rules.pieces.cards import suit


class FaceUpTrump:
    """The card under the stock, and the move `swap`, which a seat may make in or out of turn."""

    def __init__(self, deal: Deal, *, as_a_pair: bool, last_chance_swap: bool) -> None:
        self.deal, self.as_a_pair, self.last_chance_swap = deal, as_a_pair, last_chance_swap
        self.card = ""  # empty once it has been drawn
        self.seven = ""

    def turn_up(self) -> str:
        self.card = self.deal.turn_up()
        self.seven = f"7{suit(self.card)}"
        return self.card

    def draw_round(self, winner: int, tricks_won: Sequence[int]) -> None:
        """Each seat draws a card, the trick's winner first. The face-up card goes last."""
        if not self.card:
            return
        if self.last_chance_swap and len(self.deal.stock) < self.deal.seats:
            self._swap_before_last_draw(winner, tricks_won)
        for seat in self.deal.seats_from(winner):
            if self.deal.stock:
                self.deal.draw(seat)
            else:
                self.deal.draw_shown(seat, self.card)
                self.card = ""

    def may_swap(self, seat: int, tricks_won: Sequence[int]) -> bool:
        return bool(self.card) and self.seven in self.deal.hands[seat] and self._has_trick(seat, tricks_won)

    def gains_by_swap(self, seat: int, tricks_won: Sequence[int]) -> bool:
        """Whether the seat may swap, and for a better card. Only the cards that score outrank the seven."""
        return self.may_swap(seat, tricks_won) and SPANISH_RANKING.worth[self.card] > 0

    def why_not_swap(self, seat: int, tricks_won: Sequence[int]) -> IllegalMove:
        if not self.card:
            return IllegalMove("nothing_to_swap", "The face-up card has been drawn.")
        if not self._has_trick(seat, tricks_won):
            return IllegalMove("must_win_trick", "You must win a trick before you swap.")
        return not_in_hand(self.seven)

    def swap(self, seat: int) -> None:
        hand = self.deal.hands[seat]
        self.deal.events.tell(TrumpSwapped(seat=seat, given=self.seven, taken=self.card))
        hand[hand.index(self.seven)], self.card = self.card, self.seven

    def _swap_before_last_draw(self, winner: int, tricks_won: Sequence[int]) -> None:
        """Swap for a seat that only this trick has entitled: the draw would leave it no time to do so."""
        before = [tricks - (seat == winner) for seat, tricks in enumerate(tricks_won)]
        for seat in self.deal.playing():
            if self.gains_by_swap(seat, tricks_won) and not self._has_trick(seat, before):
                self.swap(seat)

    def _has_trick(self, seat: int, tricks_won: Sequence[int]) -> bool:
        return bool(tricks_won[seat] or (self.as_a_pair and tricks_won[partner(seat)]))
