"""Tute: declare at once, cash aces before they are trumped, and feed a winning partner."""

from collections.abc import Sequence

from tapete.games.v1.tute_pb2 import TuteView
from tapete_bots.card_points import Style, best_card, first_declaration, undeclared
from tapete_bots.tricks import TrickBot
from tapete_rules.families.tricks.marriages import KNIGHT
from tapete_rules.families.tricks.trick import SPANISH_RANKING

STYLE = Style(follows=True, keenness=0.8, trick=2, trump=9, master=6, risk=0, length=5)


class TuteBot(TrickBot[TuteView]):
    def choose(self, view: TuteView, legal: Sequence[str]) -> str:
        return first_declaration(legal) or best_card(
            self.read(view, view.trump, SPANISH_RANKING), legal, STYLE, undeclared(view.declarations, KNIGHT)
        )


BOTS = {"tute": TuteBot}
