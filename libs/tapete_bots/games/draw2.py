"""Draw 2: call and catch, stay in a long colour, and save wild cards and penalties for when they tell."""

from collections.abc import Sequence

from tapete.games.v1.draw2_pb2 import Draw2View
from tapete_bots.bot import Bot
from tapete_rules.pieces.draw2_cards import COLOUR, PENALTY, SYMBOL, WILDS

NEARLY_OUT = 2


class Draw2Bot(Bot[Draw2View]):
    def choose(self, view: Draw2View, legal: Sequence[str]) -> str:
        plays = [move for move in legal if move.startswith("play")]
        if "last" in legal and (plays or len(view.hand) == 1):
            return "last"
        if catches := [move for move in legal if move.startswith("catch")]:
            return catches[0]
        if plays:
            return max(plays, key=lambda move: self._merit(view, *move.split()[1:]))
        return "keep" if "keep" in legal else "draw"

    def _merit(self, view: Draw2View, card: str, named: str = "") -> float:
        following = (self.seat + (-1 if view.reversed else 1)) % len(view.scores)
        stops_them = card in PENALTY or SYMBOL[card] in ("skip", "rev")
        merit: float = sum(COLOUR[other] == (named or COLOUR[card]) for other in view.hand)
        if stops_them and view.scores[following] <= NEARLY_OUT:
            merit += 30
        return merit - 20 * (card in WILDS) - 2.5 * (card in PENALTY)


BOTS = {"draw2": Draw2Bot}
