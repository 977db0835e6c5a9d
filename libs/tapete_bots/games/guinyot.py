"""Guinyot: save trumps and marriages while the stock lasts, then count the cards."""

from collections.abc import Sequence

from tapete.games.v1.guinyot_pb2 import GuinyotView
from tapete_bots.card_points import Style, best_card, first_declaration, good_swap, undeclared
from tapete_bots.tricks import TrickBot, cards_in
from tapete_rules.families.tricks.marriages import JACK
from tapete_rules.games.guinyot import RANKING

FREE = Style(follows=False, keenness=0.6, trick=0, trump=10, master=6, risk=0, length=1)
STRICT = Style(follows=True, keenness=1, trick=2, trump=7, master=6, risk=0, length=2)


class GuinyotBot(TrickBot[GuinyotView]):
    def choose(self, view: GuinyotView, legal: Sequence[str]) -> str | None:
        if (move := good_swap(legal, view.face_up) or first_declaration(legal)) or not cards_in(legal):
            return move
        reading = self.read(view, view.trump, RANKING, follows=len(view.hand) < 6)
        style = FREE if view.face_up else STRICT
        return best_card(reading, legal, style, undeclared(view.declarations, JACK))


BOTS = {"guinyot": GuinyotBot}
