"""Kitty Memory: take a pair that comes to mind, and otherwise look somewhere new. Memories fade."""

import random
from collections.abc import Mapping, Sequence

from tapete.games.v1.memory_pb2 import MemoryView
from tapete_bots.bot import Bot

KEPT_EACH_TURN = 0.93
"""The chance of recalling a card falls by this factor with each turn since it was last face up."""


class MemoryBot(Bot[MemoryView]):
    remembers = True

    def __init__(self, seat: int, options: Mapping[str, int], rng: random.Random) -> None:
        super().__init__(seat, options, rng)
        self.seen: dict[int, tuple[int, int]] = {}
        """For each place, its kitten and the turn on which it was last face up."""

    def see(self, view: MemoryView) -> None:
        for card in view.face_up:
            self.seen[card.place] = card.kitten, view.turns

    def choose(self, view: MemoryView, legal: Sequence[str]) -> str:
        self.see(view)
        places = [int(move.split()[1]) for move in legal]
        recalled = {place: self.seen[place][0] for place in places if self._recalls(place, view.turns)}
        if len(view.face_up) == 1:
            known = [place for place, kitten in recalled.items() if kitten == view.face_up[0].kitten]
        else:
            kittens = list(recalled.values())
            known = [place for place, kitten in recalled.items() if kittens.count(kitten) == 2]
        return (
            f"flip {self.rng.choice(known or [place for place in places if place not in recalled] or places)}"
        )

    def _recalls(self, place: int, turn: int) -> bool:
        return place in self.seen and self.rng.random() < KEPT_EACH_TURN ** (turn - self.seen[place][1])


BOTS = {"memory": MemoryBot}
