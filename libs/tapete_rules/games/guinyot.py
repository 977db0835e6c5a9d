"""Guinyot: four free tricks while the stock lasts, then six strict ones. Two pairs play for 101."""

from collections.abc import Iterable

from tapete.games.v1.guinyot_pb2 import GuinyotView
from tapete_rules.core.game import Game
from tapete_rules.core.notation import Notation
from tapete_rules.core.options import Flag, Setup
from tapete_rules.families.tricks.duties import BEAT, FOLLOW_SUIT, Duties, trump_to_win
from tapete_rules.families.tricks.face_up import FaceUpMatch
from tapete_rules.families.tricks.marriages import JACK, DeclaringMatch
from tapete_rules.families.tricks.trick import ranked
from tapete_rules.pieces.cards import SPANISH, SPANISH_SUITS

AS_A_PAIR = Flag("as_a_pair", "A partner's trick also entitles a seat to swap and to declare.")
TARGET = 101
RANKING = ranked(SPANISH_SUITS, "1 3 12 10 11 7 6 5 4 2", points=(11, 10, 4, 3, 2))


class Guinyot(FaceUpMatch, DeclaringMatch):
    notation = Notation("play CARD", "swap", "declare SUIT", CARD=SPANISH, SUIT=SPANISH_SUITS)
    ranking = RANKING
    consort = JACK
    last_trick_bonus = 10

    def __init__(self, setup: Setup) -> None:
        self.as_a_pair = setup.flag(AS_A_PAIR)
        super().__init__(setup)

    def _start_deal(self) -> None:
        self._deal(SPANISH, each=6)

    def _duties(self) -> Duties:
        if self.face_up or not self.trick.cards:
            return ()
        if self.trick.partner_is_winning:
            return (FOLLOW_SUIT,)
        return FOLLOW_SUIT, BEAT, trump_to_win(self.trick)

    def _entitled(self, seat: int) -> bool:
        """The last trick's winner, who now leads, or with the option its partner too."""
        return seat in self._pair_with_last_trick() and (self.as_a_pair or seat == self.trick.leader)

    def _deal_is_over(self) -> bool:
        """A second deal stops the moment a pair has enough."""
        return super()._deal_is_over() or (self.deals > 1 and max(self.tally.running) >= TARGET)

    def _winners(self) -> Iterable[int] | None:
        if min(self.tally.totals) >= TARGET:
            return self._pair_with_last_trick()
        return self._pair_ahead(TARGET)

    def _view(self, seat: int | None) -> GuinyotView:
        return GuinyotView(
            **self._table(seat),
            scores=self.tally.running,
            deal=self.deals,
            trump=self.trump,
            face_up=self.face_up,
            stock=len(self.stock),
            declarations=self.declared.values(),
        )


GAMES = (Game("guinyot", "Guinyot", seats=(4,), rules={1: Guinyot}, options=(AS_A_PAIR,), in_pairs=True),)
