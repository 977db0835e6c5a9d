"""Dobble: name the shared symbol, but for a hasty call now and then."""

from collections.abc import Sequence

from tapete.games.v1.dobble_pb2 import DobbleView
from tapete_bots.bot import Bot

HASTY = 0.05


class DobbleBot(Bot[DobbleView]):
    thinks = 6

    def choose(self, view: DobbleView, legal: Sequence[str]) -> str:
        if self.rng.random() < HASTY:
            return self.rng.choice(legal)
        (symbol,) = set(view.tops[self.seat].symbols) & set(view.centre.symbols)
        return f"match {symbol} {view.centre.number}"


BOTS = {"dobble": DobbleBot}
