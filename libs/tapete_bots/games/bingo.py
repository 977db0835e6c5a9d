"""Bingo: the only skill is to miss no number, and the house's marking misses none."""

from collections.abc import Sequence

from tapete.games.v1.bingo_pb2 import BingoView
from tapete_bots.bot import Bot


class BingoBot(Bot[BingoView]):
    def choose(self, view: BingoView, legal: Sequence[str]) -> str | None:
        return None if view.auto_mark else "auto on"


BOTS = dict.fromkeys(("bingo90", "bingo75", "bingo60"), BingoBot)
