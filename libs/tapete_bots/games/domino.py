"""Domino: shed doubles and heavy tiles, keep a varied hand, and leave ends that the others may lack."""

from collections.abc import Sequence
from typing import ClassVar

from tapete.games.v1.domino_pb2 import DominoView
from tapete_bots.bot import Bot
from tapete_rules.pieces.tiles import HALVES, is_double, other_half, pips


class DominoBot(Bot[DominoView]):
    per_pip: ClassVar[float] = 0.3

    def choose(self, view: DominoView, legal: Sequence[str]) -> str:
        if "rejoin" in legal:
            return "rejoin"
        if len(legal) == 1:
            return legal[0]
        return max(legal, key=lambda move: self._merit(view, *move.split()[1:]))

    def _merit(self, view: DominoView, tile: str, end: str) -> float:
        ends = {"left": view.line[0].left, "right": view.line[-1].right}
        ends[end] = other_half(tile, ends[end])
        showing = set(ends.values())
        kept = {half for held in view.hand if held != tile for half in HALVES[held]}
        unseen = HALVES.keys() - view.hand - {placed.tile for placed in view.line}
        replies = sum(not showing.isdisjoint(HALVES[other]) for other in unseen)
        shed = self.per_pip * pips([tile]) + 2 * is_double(tile)
        return shed + len(kept) + len(kept & showing) - 0.3 * replies


class DominoExpressBot(DominoBot):
    """Pips matter only if the deal is blocked."""

    per_pip = 0.05


BOTS = {"domino": DominoBot, "domino-express": DominoExpressBot}
