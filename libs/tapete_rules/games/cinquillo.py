"""Cinquillo: build each suit out from its five, and be the first with no cards."""

from tapete.games.v1.cinquillo_pb2 import CinquilloCardLaid, CinquilloView
from tapete_rules.authoring import (
    SPANISH,
    SPANISH_RANKS,
    Deal,
    Game,
    IllegalMove,
    JackpotKind,
    Notation,
    Setup,
    Shedding,
    TurnMatch,
    must_open_with,
    not_in_hand,
    rank,
)

OPENING = "5o"
HEIGHT = {card: SPANISH_RANKS.index(rank(card)) - SPANISH_RANKS.index("5") for card in SPANISH}
"""Steps above the five; below it they are negative."""
FOLLOWS = {
    card: SPANISH[place - 1 if HEIGHT[card] > 0 else place + 1] if HEIGHT[card] else OPENING
    for place, card in enumerate(SPANISH)
    if card != OPENING
}
"""What must be on the table before each card: its neighbour towards the five, or for a five the opening."""


class Cinquillo(TurnMatch):
    notation = Notation("play CARD", CARD=SPANISH)

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.deal = Deal(setup, self._events)
        self.shedding = Shedding(self.deal)
        self.deal.start(SPANISH, each=len(SPANISH) // self.seats)
        self._give_turn(self.deal.first_seat)
        self.table: list[str] = []
        self.passed: list[int] = []
        self._give_turn(self.deal.holder(OPENING))

    def _playable(self, seat: int) -> list[str]:
        return [card for card in self.deal.hands[seat] if card == OPENING or FOLLOWS[card] in self.table]

    def _turn_moves(self) -> list[str]:
        return [f"play {card}" for card in self._playable(self.turn)]

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        (card,) = args
        if card not in self.deal.hands[self.turn]:
            return not_in_hand(card)
        if not self.table:
            return must_open_with(OPENING)
        needs = FOLLOWS[card]
        return IllegalMove("must_adjoin", f"{card} cannot be laid before {needs}.", piece=card, needs=needs)

    def _turn_default(self) -> str:
        """The card farthest from its five, which opens the least for others."""
        return f"play {max(self._playable(self.turn), key=lambda card: abs(HEIGHT[card]))}"

    def _do(self, seat: int, verb: str, *args: str) -> None:
        (card,) = args
        self.deal.hands[seat].remove(card)
        self.table.append(card)
        self._tell(CinquilloCardLaid(seat=seat, card=card))
        if self.deal.hands[seat]:
            self.passed = self._pass_until(self._playable, self.deal.seats_from(seat + 1))
        else:
            self.passed = []
            self._finish(self.shedding.score())

    def _view(self, seat: int | None) -> CinquilloView:
        return CinquilloView(
            scores=self.deal.hand_sizes(),
            hand=self.deal.hand(seat),
            table=self.table,
            dealer=self.deal.dealer,
            turn=self.turn,
            passed=self.passed,
            last_deal=self.shedding.last_deal,
        )


GAMES = (Game("cinquillo", "Cinquillo", seats=(2, 4, 5), rules={1: Cinquillo}, jackpot=JackpotKind.STREAK),)
