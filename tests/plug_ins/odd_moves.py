"""A plug-in whose moves have every kind of argument. The first seat makes seven, which do nothing."""

from dataclasses import replace

from siete_y_media.messages_pb2 import SieteView
from siete_y_media.rules import GAME
from tapete_rules.authoring import FRENCH, FRENCH_SUITS, Notation, TurnMatch, not_now, won_by_highest

HAND = ["2c", "7c", "10c"]
"""The Spanish pack has these too, so only the moves say which they are."""
MOVES = [
    "wait",
    *(f"raise {amount}" for amount in range(10, 55, 5)),
    *(f"play {card}" for card in HAND),
    "play 7c take kh",
    "play 7c take as",
    "play 7c take kh as",
    *(f"throw {cards}" for cards in ("2c 7c", "2c 10c", "7c 10c")),
    *(f"ask {seat} for {suit}" for seat in (0, 1) for suit in "hs"),
]


class OddMoves(TurnMatch):
    notation = Notation(
        "wait",
        "raise N",
        "play CARD",
        "play CARD take CARD...",
        "throw CARD...",
        "ask SEAT for SUIT",
        CARD=FRENCH,
        SUIT=FRENCH_SUITS,
    )

    def __init__(self, setup):
        super().__init__(setup)
        self.made = 0
        self._give_turn(0)

    def _turn_moves(self):
        return MOVES

    def _turn_refusal(self, verb, *args):
        return not_now(verb)

    def _turn_default(self):
        return "wait"

    def _do(self, seat, verb, *args):
        self.made += 1
        if self.made < 7:
            self._give_turn(0)
        else:
            self._finish(won_by_highest([1, 0]))

    def _view(self, seat):
        return SieteView(scores=[0, 0], hand=HAND if seat == 0 else [], deal=self.made)


ODD_MOVES = replace(GAME, id="odd-moves", name="Odd moves", seats=(2,), rules={1: OddMoves}, options=())
