"""Dealing and drawing."""

from collections.abc import Iterable

from tapete.games.v1.common_pb2 import Dealt, Drew, Reshuffled
from tapete_rules.core.events import Events
from tapete_rules.core.options import Setup
from tapete_rules.core.seating import in_turn
from tapete_rules.pieces.cards import Hand

MOST_DEALS = 50


class Deal:
    """The dealer, the private hands and the face-down stock. One object serves every deal of a match.

    The stock has no order: each card is picked from it by chance at the moment it is needed.
    """

    def __init__(self, setup: Setup, events: Events) -> None:
        self.seats, self.chance, self.events = setup.seats, setup.chance, events
        self.dealer = self.chance.below(self.seats)
        self.number = 0
        self.hands = [Hand() for _ in range(self.seats)]
        self.stock: list[str] = []
        self.out: list[int] = []  # the seats that are no longer dealt in

    @property
    def first_seat(self) -> int:
        return self.after(self.dealer)

    @property
    def is_last(self) -> bool:
        return self.number >= MOST_DEALS

    def after(self, seat: int) -> int:
        """The next seat that is dealt in."""
        following = (seat + 1) % self.seats
        return self.after(following) if following in self.out else following

    def playing(self) -> list[int]:
        """The seats that are dealt in, from the first seat on."""
        return self.seats_from(self.dealer + 1)

    def seats_from(self, first: int) -> list[int]:
        """The seats that are dealt in, in order of play from `first`."""
        return [seat for seat in in_turn(first, self.seats) if seat not in self.out]

    def start(self, cards: Iterable[str], each: int) -> None:
        """Start a deal: the dealer moves on, and each seat in turn gets its whole hand."""
        if self.number:
            self.dealer = self.after(self.dealer)
        self.number += 1
        self.stock = list(cards)
        self.hands = [Hand() for _ in range(self.seats)]
        self.events.tell(Dealt(deal=self.number, dealer=self.dealer))
        for seat in self.playing():
            self.draw(seat, each)

    def draw(self, seat: int, count: int = 1) -> list[str]:
        """Move cards from the stock to a hand. The seat is told which, and the others only how many."""
        cards = self.chance.take_many(self.stock, count)
        self.hands[seat] += cards
        self.events.tell_only(
            (seat,), Drew(seat=seat, count=count, pieces=cards), Drew(seat=seat, count=count)
        )
        return cards

    def draw_shown(self, seat: int, card: str) -> None:
        """The seat takes a card that everyone has seen."""
        self.hands[seat].append(card)
        self.events.tell(Drew(seat=seat, count=1, pieces=[card]))

    def draw_restocking(self, seat: int, count: int, discards: list[str], *, keep: int = 0) -> list[str]:
        """Draw as many as there are, up to `count`.

        If the stock runs out, the discards become the stock, oldest first, but for the top `keep`.
        """
        cards = self.draw(seat, min(count, len(self.stock))) if self.stock else []
        spare = len(discards) - keep
        if len(cards) < count and spare > 0:
            self.stock = discards[:spare]
            del discards[:spare]
            self.events.tell(Reshuffled(stock=spare))
            cards += self.draw(seat, min(count - len(cards), spare))
        return cards

    def turn_up(self) -> str:
        """Take a card off the stock for the table. The game tells the seats."""
        return self.chance.take(self.stock)

    def holder(self, card: str) -> int:
        """The seat that has this card, which must be in a hand."""
        return next(seat for seat, hand in enumerate(self.hands) if card in hand)

    def hand(self, seat: int | None) -> list[str]:
        """The hand for a view: a spectator has none."""
        return [] if seat is None else self.hands[seat]

    def hand_sizes(self) -> list[int]:
        """How many cards each seat holds."""
        return [len(hand) for hand in self.hands]
