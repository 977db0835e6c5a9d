"""Brisca: one deal for two pairs, or for two or three players, with no duty to follow suit."""

from collections.abc import Callable
from functools import partial

from tapete.games.v1.brisca_pb2 import BriscaView
from tapete.games.v1.tricks_pb2 import TrickWon
from tapete_rules.authoring import (
    SPANISH,
    SPANISH_RANKING,
    Duties,
    Flag,
    Game,
    IllegalMove,
    Match,
    Notation,
    Setup,
    TrickMatch,
    highest,
)
from tapete_rules.families.tricks.face_up_trump import FaceUpTrump

AS_A_PAIR = Flag("as_a_pair", "A partner's trick also entitles a seat to swap.")


def pack_for(seats: int) -> list[str]:
    """Three seats leave out a card that scores nothing, so that the rest go round evenly."""
    return [card for card in SPANISH if seats != 3 or card != "2o"]


class Brisca(TrickMatch):
    notation = Notation("play CARD", "swap", CARD=SPANISH)
    ranking = SPANISH_RANKING

    def __init__(self, setup: Setup, *, last_chance_swap: bool = False) -> None:
        super().__init__(setup)
        self.in_pairs = self.seats == 4
        self.face_up = FaceUpTrump(
            self.deal, as_a_pair=self.in_pairs and setup.flag(AS_A_PAIR), last_chance_swap=last_chance_swap
        )
        self._start_deal()

    def _start_deal(self) -> None:
        self._deal(pack_for(self.seats), each=3)
        self._show_trumps(self.face_up.turn_up())

    def _duties(self) -> Duties:
        return ()

    def _score_trick(self, won: TrickWon) -> None:
        if self.in_pairs:
            super()._score_trick(won)
        else:
            self.tally.add("cards", (won.seat,), won.points)

    def _between_tricks(self, winner: int) -> None:
        self.face_up.draw_round(winner, self.tricks_won)

    def _moves(self, seat: int) -> list[str]:
        moves = self._turn_moves() if seat == self.turn else []
        return [*moves, "swap"] if self.face_up.may_swap(seat, self.tricks_won) else moves

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if verb == "swap":
            return self.face_up.why_not_swap(seat, self.tricks_won)
        return super()._why_not(seat, verb, *args)

    def _turn_default(self) -> str:
        return "swap" if self.face_up.gains_by_swap(self.turn, self.tricks_won) else super()._turn_default()

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "swap":
            self.face_up.swap(seat)
        else:
            super()._do(seat, verb, *args)

    def _winners(self) -> list[int]:
        """A tie is shared: at 60-60, by every seat."""
        return highest(self.tally.totals)

    def _view(self, seat: int | None) -> BriscaView:
        return BriscaView(
            **self._table(seat),
            scores=self.tally.running,
            trump=self.trump,
            face_up=self.face_up.card,
            stock=len(self.deal.stock),
        )


VERSIONS: dict[int, Callable[[Setup], Match]] = {1: Brisca, 2: partial(Brisca, last_chance_swap=True)}
GAMES = (
    Game(
        "brisca",
        "Brisca",
        seats=(2, 3, 4),
        seats_since={2: 2, 3: 2},
        rules=VERSIONS,
        options=(AS_A_PAIR,),
        in_pairs=True,
    ),
)
