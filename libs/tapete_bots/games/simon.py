"""Simon: hold so many colours in mind, as a person does, and guess at the rest."""

import random
from collections.abc import Mapping, Sequence

from tapete.games.v1.simon_pb2 import SimonView
from tapete_bots.bot import Bot


class SimonBot(Bot[SimonView]):
    def __init__(self, seat: int, options: Mapping[str, int], rng: random.Random) -> None:
        super().__init__(seat, options, rng)
        self.span = rng.randint(8, 18)

    def choose(self, view: SimonView, legal: Sequence[str]) -> str:
        return f"press {view.sequence[view.pressed]}" if view.pressed < self.span else self.rng.choice(legal)


BOTS = {"simon": SimonBot}
