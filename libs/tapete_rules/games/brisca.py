"""Brisca: one deal for two pairs, with no duty to follow suit."""

from tapete.games.v1.brisca_pb2 import BriscaView
from tapete_rules.core.game import Game
from tapete_rules.core.notation import Notation
from tapete_rules.core.options import Flag, Setup
from tapete_rules.core.outcome import highest
from tapete_rules.families.tricks.duties import Duties
from tapete_rules.families.tricks.face_up import FaceUpMatch
from tapete_rules.families.tricks.trick import SPANISH_RANKING
from tapete_rules.pieces.cards import SPANISH

AS_A_PAIR = Flag("as_a_pair", "A partner's trick also entitles a seat to swap.")


class Brisca(FaceUpMatch):
    notation = Notation("play CARD", "swap", CARD=SPANISH)
    ranking = SPANISH_RANKING

    def __init__(self, setup: Setup) -> None:
        self.as_a_pair = setup.flag(AS_A_PAIR)
        super().__init__(setup)

    def _start_deal(self) -> None:
        self._deal(SPANISH, each=3)

    def _duties(self) -> Duties:
        return ()

    def _winners(self) -> list[int]:
        """At 60-60, all four seats."""
        return highest(self.tally.totals)

    def _view(self, seat: int | None) -> BriscaView:
        return BriscaView(
            **self._table(seat),
            scores=self.tally.running,
            trump=self.trump,
            face_up=self.face_up,
            stock=len(self.stock),
        )


GAMES = (Game("brisca", "Brisca", seats=(4,), rules={1: Brisca}, options=(AS_A_PAIR,), in_pairs=True),)
