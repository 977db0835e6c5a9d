"""Chinchón and Remigio: take a discard that melds, throw the least promising card, and close early."""

from collections.abc import Sequence
from typing import ClassVar

from tapete.games.v1.chinchon_pb2 import ChinchonView
from tapete.games.v1.remigio_pb2 import RemigioView
from tapete_bots.bot import Bot
from tapete_rules.families.melds.melding_match import MeldingMatch
from tapete_rules.families.melds.showdown import best_closing
from tapete_rules.families.melds.solver import Solver, solver_for
from tapete_rules.games.chinchon import Chinchon
from tapete_rules.games.remigio import Remigio
from tapete_rules.pieces.cards import rank, suit

MeldingView = ChinchonView | RemigioView


class MeldingBot(Bot[MeldingView]):
    game: ClassVar[type[MeldingMatch]]
    worth_of_a_chance: ClassVar[float]
    """How many points a card is worth keeping for each card that would complete a meld with it."""

    def choose(self, view: MeldingView, legal: Sequence[str]) -> str:
        if "rejoin" in legal:
            return "rejoin"
        if "draw stock" in legal:
            return "draw discard" if self._wants(view, view.table.upcard) else "draw stock"
        hand = solver_for(self.game.melding, tuple(view.hand))
        if (card := self._closing_card(view, hand)) and f"close {card}" in legal:
            return f"close {card}"
        return f"discard {self._discard(hand, view.table.taken)}"

    def _closing_card(self, view: MeldingView, hand: Solver) -> str | None:
        if not (closings := self.game.closings(hand)):
            return None
        card = best_closing(closings)
        total = view.scores[self.seat] + closings[card].points
        return None if view.HasField("standing") and total > view.standing.limit else card

    def _wants(self, view: MeldingView, upcard: str) -> bool:
        hand = solver_for(self.game.melding, (*view.hand, upcard))
        if upcard == hand.rules.wild or self._closing_card(view, hand):
            return True
        if upcard in hand.stranded:
            return False
        return len(hand.best(self._discard(hand, upcard)).unmelded) < len(view.best_melds.unmelded)

    def _discard(self, hand: Solver, taken: str) -> str:
        unmelded, barred = hand.best().unmelded, (taken, hand.rules.wild)
        if loose := [card for card in unmelded if card not in barred]:
            return max(loose, key=lambda card: self._burden(hand, card, unmelded))
        return min((card for card in hand.cards if card not in barred), key=hand.points)

    def _burden(self, hand: Solver, card: str, unmelded: Sequence[str]) -> float:
        others = hand.rules.without_wilds(unmelded)
        others.remove(card)
        ladder = hand.rules.ladders[suit(card)]
        chances = 2 * any(rank(other) == rank(card) for other in others)
        for start in range(len(ladder) - 2):
            if card in (run := ladder[start : start + 3]):
                chances += any(other in run for other in others if other != card)
        return hand.rules.values[card] - self.worth_of_a_chance * chances


class ChinchonBot(MeldingBot):
    game = Chinchon
    worth_of_a_chance = 2.0


class RemigioBot(MeldingBot):
    game = Remigio
    worth_of_a_chance = 4.0


BOTS = {"chinchon": ChinchonBot, "chinchon-express": ChinchonBot, "remigio": RemigioBot}
