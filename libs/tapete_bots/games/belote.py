"""Belote: take with strong trumps and side aces, always announce, and play for the points in each trick."""

from collections.abc import Sequence

from tapete.games.v1.belote_pb2 import BeloteView
from tapete_bots.card_points import Style, best_card
from tapete_bots.tricks import TrickBot
from tapete_rules.games.belote import RANKINGS
from tapete_rules.pieces.cards import rank, suit

STYLE = Style(follows=True, keenness=0.9, trick=2, trump=7, master=6, risk=0, length=2)
TRUMP_VALUES = {"j": 26, "9": 18, "a": 13, "10": 11}
SMALL_TRUMP, BELOTE = 8, 10
SIDE_VALUES = {"a": 10, "10": 3}
WORTH_TAKING = 50


class BeloteBot(TrickBot[BeloteView]):
    def choose(self, view: BeloteView, legal: Sequence[str]) -> str:
        if view.bidding_round:
            return _bid([*view.hand, view.face_up], suit(view.face_up), legal)
        if "announce" in legal:
            return "announce"
        return best_card(self.read(view, view.trump, RANKINGS[view.trump]), legal, STYLE)


def _bid(cards: list[str], offered: str, legal: Sequence[str]) -> str:
    takes = {move: _value(cards, move.partition(" ")[2] or offered) for move in legal if move != "pass"}
    best = max(takes, key=takes.__getitem__)
    return best if takes[best] >= WORTH_TAKING else "pass"


def _value(cards: list[str], trump: str) -> int:
    values = (
        TRUMP_VALUES.get(rank(card), SMALL_TRUMP) if suit(card) == trump else SIDE_VALUES.get(rank(card), 0)
        for card in cards
    )
    return sum(values) + BELOTE * (f"k{trump}" in cards and f"q{trump}" in cards)


BOTS = {"belote": BeloteBot}
