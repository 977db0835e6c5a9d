"""Dobble: everyone races to name the one symbol that their own card shares with the centre's."""

from tapete.games.v1.dobble_pb2 import (
    DobbleCard,
    DobbleMiscalled,
    DobbleSetAside,
    DobbleTaken,
    DobbleTurnedUp,
    DobbleView,
)
from tapete_rules.authoring import (
    TIMEOUT,
    Game,
    IllegalMove,
    Match,
    Notation,
    Setup,
    StakeKind,
    won_by_highest,
)

# Each of 1-56 is the difference, modulo 57, of exactly one ordered pair of these. So their 57 shifts are the
# lines of the projective plane of order 7, and any two meet exactly once.
_DIFFERENCE_SET = (0, 1, 3, 13, 32, 36, 43, 52)
_POINTS = 57
SYMBOLS = tuple(tuple(sorted((card + offset) % _POINTS for offset in _DIFFERENCE_SET)) for card in range(55))
"""The symbols of each card."""


def _shown(card: int) -> DobbleCard:
    return DobbleCard(number=card, symbols=SYMBOLS[card])


class Dobble(Match):
    notation = Notation(
        "match SYMBOL CARD", SYMBOL=map(str, range(_POINTS)), CARD=map(str, range(len(SYMBOLS)))
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.pile = list(range(len(SYMBOLS)))
        self.tops = self.chance.take_many(self.pile, self.seats)
        self.scores = [0] * self.seats
        self.takers: dict[int, int] = {}
        self.set_aside: list[int] = []
        self._next_card()

    def _next_card(self) -> None:
        self.shut_out: list[int] = []
        if not self.pile:
            self._finish(won_by_highest(self.scores))
            return
        self.centre = self.chance.take(self.pile)
        self._tell(DobbleTurnedUp(card=_shown(self.centre)))
        self._restart_clock()

    def _waiting(self) -> list[int]:
        return [seat for seat in range(self.seats) if seat not in self.shut_out]

    def _late(self) -> list[int]:
        return []

    def _moves(self, seat: int) -> list[str]:
        if seat in self.shut_out:
            return []
        return [f"match {symbol} {self.centre}" for symbol in SYMBOLS[self.tops[seat]]]

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        symbol, card = map(int, args)
        if card in self.takers:
            taker = self.takers[card]
            return IllegalMove(
                "card_taken", f"Seat {taker} has already taken that card.", card=card, seat=taker
            )
        if card in self.set_aside:
            return IllegalMove("card_set_aside", "That card has been set aside.", card=card)
        if card != self.centre:
            return IllegalMove("not_in_centre", f"Card {card} is not the centre card.", card=card)
        if seat in self.shut_out:
            return IllegalMove("shut_out", "You called wrongly, and must wait for the next card.")
        return IllegalMove("not_your_symbol", f"Symbol {symbol} is not on your card.", symbol=symbol)

    def _default(self, seat: int) -> None:
        return None

    def _house_step(self) -> str:
        self._set_aside()
        return TIMEOUT

    def _do(self, seat: int, verb: str, *args: str) -> None:
        symbol, card = map(int, args)
        if symbol in SYMBOLS[card]:
            self.tops[seat], self.takers[card] = card, seat
            self.scores[seat] += 1
            self._tell(DobbleTaken(seat=seat, card=card, symbol=symbol))
            self._next_card()
            return
        self.shut_out.append(seat)
        self._tell(DobbleMiscalled(seat=seat, card=card, symbol=symbol))
        if len(self.shut_out) == self.seats:
            self._set_aside()

    def _set_aside(self) -> None:
        self.set_aside.append(self.centre)
        self._tell(DobbleSetAside(card=self.centre))
        self._next_card()

    def _view(self, seat: int | None) -> DobbleView:
        return DobbleView(
            scores=self.scores,
            tops=[_shown(card) for card in self.tops],
            centre=None if self.outcome() else _shown(self.centre),
            pile=len(self.pile),
            shut_out=self.shut_out,
            set_aside=len(self.set_aside),
        )


GAMES = (Game("dobble", "Dobble", seats=tuple(range(2, 9)), rules={1: Dobble}, stake=StakeKind.PRIVATE_POT),)
