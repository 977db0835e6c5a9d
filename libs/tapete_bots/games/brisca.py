"""Brisca: feed a winning partner, take a rich trick cheaply, and otherwise throw a blank."""

from collections.abc import Sequence

from tapete.games.v1.brisca_pb2 import BriscaView
from tapete_bots.card_points import Style, best_card, good_swap
from tapete_bots.tricks import TrickBot, cards_in
from tapete_rules.families.tricks.trick import SPANISH_RANKING

STYLE = Style(follows=False, keenness=0.5, trick=0, trump=7, master=6, risk=0.2, length=0)


class BriscaBot(TrickBot[BriscaView]):
    def choose(self, view: BriscaView, legal: Sequence[str]) -> str | None:
        if (move := good_swap(legal, view.face_up)) or not cards_in(legal):
            return move
        return best_card(self.read(view, view.trump, SPANISH_RANKING, follows=False), legal, STYLE)


BOTS = {"brisca": BriscaBot}
