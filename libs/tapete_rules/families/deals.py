"""Dealing, and play over several deals."""

from collections.abc import Callable, Iterable

from tapete.games.v1.common_pb2 import Dealt, Drew, Reshuffled, SeatPassed
from tapete_rules.core.options import Setup
from tapete_rules.core.seating import in_turn
from tapete_rules.core.turn_taking import TurnMatch
from tapete_rules.pieces.cards import Hand

MOST_DEALS = 50


class DealtMatch(TurnMatch):
    """A game of private hands and a face-down stock.

    The stock has no order: each card is picked from it by chance at the moment it is needed.
    """

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.dealer = self.chance.below(self.seats)
        self.deals = 0
        self.turn = self.first_seat
        self.hands = [Hand() for _ in range(self.seats)]
        self.stock: list[str] = []

    @property
    def first_seat(self) -> int:
        return self._after(self.dealer)

    @property
    def is_last_deal(self) -> bool:
        return self.deals >= MOST_DEALS

    def _playing(self) -> list[int]:
        """The seats that are dealt in, from the first seat on."""
        return self._in_from(self.dealer + 1)

    def _in_from(self, first: int) -> list[int]:
        return in_turn(first, self.seats)

    def _deal(self, cards: Iterable[str], each: int) -> None:
        """Start a deal: the dealer moves on, and each seat in turn gets its whole hand."""
        if self.deals:
            self.dealer = self._after(self.dealer)
        self.deals += 1
        self.stock = list(cards)
        self.hands = [Hand() for _ in range(self.seats)]
        self._tell(Dealt(deal=self.deals, dealer=self.dealer))
        for seat in self._playing():
            self._draw(seat, each)
        self._give_turn(self.first_seat)

    def _draw(self, seat: int, count: int = 1) -> list[str]:
        cards = self.chance.take_many(self.stock, count)
        self.hands[seat] += cards
        self._tell_only((seat,), Drew(seat=seat, count=count, pieces=cards), Drew(seat=seat, count=count))
        return cards

    def _draw_shown(self, seat: int, card: str) -> None:
        """The seat takes a card that everyone has seen."""
        self.hands[seat].append(card)
        self._tell(Drew(seat=seat, count=1, pieces=[card]))

    def _draw_restocking(self, seat: int, count: int, discards: list[str], *, keep: int = 0) -> list[str]:
        """Draw as many as there are, up to `count`.

        If the stock runs out, the discards become the stock, oldest first, but for the top `keep`.
        """
        cards = self._draw(seat, min(count, len(self.stock))) if self.stock else []
        spare = len(discards) - keep
        if len(cards) < count and spare > 0:
            self.stock = discards[:spare]
            del discards[:spare]
            self._tell(Reshuffled(stock=spare))
            cards += self._draw(seat, min(count - len(cards), spare))
        return cards

    def _pass_until(self, can_move: Callable[[int], object], first: int) -> list[int]:
        """Give the turn to the next seat that can move. Returns those passed: every seat, if none can."""
        passed = []
        for seat in self._in_from(first):
            if can_move(seat):
                self._give_turn(seat)
                break
            passed.append(seat)
            self._tell(SeatPassed(seat=seat))
        return passed

    def _holder(self, card: str) -> int:
        return next(seat for seat, hand in enumerate(self.hands) if card in hand)

    def _hand(self, seat: int | None) -> list[str]:
        """The hand for a view: a spectator has none."""
        return [] if seat is None else self.hands[seat]

    def _hand_sizes(self) -> list[int]:
        return [len(hand) for hand in self.hands]
