"""Siete y Media: take cards to come nearest to seven and a half, without passing it."""

from collections.abc import Iterable

from siete_y_media.messages_pb2 import CardTaken, HandsShown, Row, SeatStood, SieteView
from tapete_rules.authoring import (
    SPANISH,
    Deal,
    Game,
    IllegalMove,
    Notation,
    Number,
    Setup,
    Tally,
    TurnMatch,
    rank,
    won_by_highest,
)

DEALS = Number("deals", "How many deals are played.", default=5, low=1, high=20)
LIMIT = 15
"""Seven and a half. Hands are counted in halves, so that no float decides anything."""


def halves(cards: Iterable[str]) -> int:
    return sum(1 if int(rank(card)) >= 10 else 2 * int(rank(card)) for card in cards)


class SieteYMedia(TurnMatch):
    notation = Notation("hit", "stand")
    pauses = TurnMatch.pauses | {HandsShown: 3}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.deals = setup.number(DEALS)
        self.deal = Deal(setup, self._events)
        self.tally = Tally(self.seats)
        self.last_showdown: HandsShown | None = None
        self._start_deal()

    def _start_deal(self) -> None:
        self.deal.start(SPANISH, each=1)
        self.face_up: list[list[str]] = [[] for _ in range(self.seats)]
        self.bust = [False] * self.seats
        self._give_turn(self.deal.first_seat)

    def _cards(self, seat: int) -> list[str]:
        return self.deal.hands[seat] + self.face_up[seat]

    def _turn_moves(self) -> list[str]:
        return ["hit", "stand"] if halves(self._cards(self.turn)) < LIMIT else ["stand"]

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        return IllegalMove("at_the_limit", "You have seven and a half, so you can only stand.")

    def _turn_default(self) -> str:
        return "stand"

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "hit":
            self._hit(seat)
        else:
            self._tell(SeatStood(seat=seat))
            self._end_turn(seat)

    def _hit(self, seat: int) -> None:
        """The stock cannot run out: it is worth 118, and six seats take 14 each at most."""
        card = self.deal.turn_up()
        self.face_up[seat].append(card)
        self.bust[seat] = halves(self._cards(seat)) > LIMIT
        self._tell(CardTaken(seat=seat, card=card, bust=self.bust[seat]))
        if self.bust[seat]:
            self._end_turn(seat)
        else:
            self._give_turn(seat)

    def _end_turn(self, seat: int) -> None:
        if seat != self.deal.dealer:
            self._give_turn(self.deal.after(seat))
            return
        self._show_hands()
        if self.deal.number < self.deals:
            self._start_deal()
        else:
            self._finish(won_by_highest(self.tally.totals))

    def _show_hands(self) -> None:
        hands = [self._cards(seat) for seat in range(self.seats)]
        self.last_showdown = HandsShown(rows=self._rows(hands))
        self._tell(self.last_showdown)
        best = max((total for total in map(halves, hands) if total <= LIMIT), default=0)
        code, points = ("seven_and_a_half", 2) if best == LIMIT else ("nearest", 1)
        for seat, hand in enumerate(hands):
            if halves(hand) == best:
                self.tally.add(code, (seat,), points)
        self._tell(self.tally.close(self.deal.number))

    def _rows(self, cards: list[list[str]]) -> list[Row]:
        return [Row(cards=row, bust=bust) for row, bust in zip(cards, self.bust, strict=True)]

    def _view(self, seat: int | None) -> SieteView:
        return SieteView(
            scores=self.tally.totals,
            hand=self.deal.hand(seat),
            rows=self._rows(self.face_up),
            turn=self.turn,
            deal=self.deal.number,
            last_showdown=self.last_showdown,
        )


GAME = Game("siete-y-media", "Siete y Media", seats=(2, 3, 4, 5, 6), rules={1: SieteYMedia}, options=(DEALS,))
