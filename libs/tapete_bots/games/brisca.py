"""Brisca: feed a winning partner, take a rich trick cheaply, and otherwise throw a blank."""

from collections.abc import Sequence

from tapete.games.v1.brisca_pb2 import BriscaView
from tapete_bots.bot import Bot
from tapete_rules.cards import suit
from tapete_rules.seating import in_turn, partner
from tapete_rules.tricks import SPANISH_RANKING, Trick


class BriscaBot(Bot[BriscaView]):
    def choose(self, view: BriscaView, legal: Sequence[str]) -> str:
        if "swap" in legal:
            return "swap"
        trick = Trick(view.leader, view.trump, SPANISH_RANKING)
        for seat, card in zip(in_turn(view.leader, 4), view.trick, strict=False):
            trick.add(seat, card)
        return f"play {max(view.hand, key=lambda card: self._gain(card, trick))}"

    def _gain(self, card: str, trick: Trick) -> float:
        is_trump = suit(card) == trick.trump
        wins = trick.beaten_by(card)
        ours = wins or trick.winner == partner(self.seat)
        safe = len(trick.cards) == 3 or suit(card if wins else trick.best) == trick.trump
        sign = (1.0 if safe else -0.1) if ours else -1.0
        spent = is_trump * (5 + 1.2 * SPANISH_RANKING.points([card])) + 0.1 * SPANISH_RANKING.strength(card)
        return sign * SPANISH_RANKING.points([*trick.cards, card]) - spent


BOTS = {"brisca": BriscaBot}
