"""A bot that takes cards until it has five, or for as long as a rival shows as much."""

from collections.abc import Sequence

from siete_y_media.messages_pb2 import SieteView
from siete_y_media.rules import halves
from tapete_bots import Bot

ENOUGH = 10
"""In halves."""


class SieteBot(Bot[SieteView]):
    def choose(self, view: SieteView, legal: Sequence[str]) -> str:
        own = halves([*view.hand, *view.rows[self.seat].cards])
        is_beaten = any(halves(row.cards) >= own for row in view.rows if not row.bust)
        return "hit" if "hit" in legal and (own < ENOUGH or is_beaten) else "stand"
