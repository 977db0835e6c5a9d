"""Cinquillo: open the way to your own far cards, and sit on those that only open it for others."""

from collections.abc import Sequence

from tapete.games.v1.cinquillo_pb2 import CinquilloView
from tapete_bots.bot import Bot
from tapete_rules.games.cinquillo import HEIGHT
from tapete_rules.pieces.cards import SPANISH, suit


class CinquilloBot(Bot[CinquilloView]):
    def choose(self, view: CinquilloView, legal: Sequence[str]) -> str:
        hand = set(view.hand)
        return max(legal, key=lambda move: sum(_urgency(row, hand) for row in _rows(move.split()[1])))


def _rows(card: str) -> list[list[str]]:
    """The cards that wait on this one, nearest first: above it, and below it. Only a five has both."""
    height, same = HEIGHT[card], [other for other in SPANISH if suit(other) == suit(card)]
    above = [other for other in same if HEIGHT[other] > height >= 0]
    return [above, [other for other in reversed(same) if HEIGHT[other] < height <= 0]]


def _urgency(row: list[str], hand: set[str]) -> int:
    """Others' cards that stand before one of ours are wanted out; those past our last are best kept in."""
    reach = max((place + 1 for place, card in enumerate(row) if card in hand), default=0)
    needed = sum(card not in hand for card in row[:reach])
    return reach + needed - (len(row) - reach)


BOTS = {"cinquillo": CinquilloBot}
