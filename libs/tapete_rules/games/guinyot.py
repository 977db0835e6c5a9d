"""Guinyot: four free tricks while the stock lasts, then six strict ones. Two pairs play for 101."""

from collections.abc import Callable, Iterable
from functools import partial

from tapete.games.v1.guinyot_pb2 import GuinyotView
from tapete_rules.authoring import (
    BEAT,
    FOLLOW_SUIT,
    SPANISH,
    SPANISH_SUITS,
    Duties,
    Flag,
    Game,
    IllegalMove,
    Match,
    Notation,
    Setup,
    TrickMatch,
    ranked,
    trump_to_win,
)
from tapete_rules.families.tricks.face_up_trump import FaceUpTrump
from tapete_rules.families.tricks.marriages import JACK, Marriages

AS_A_PAIR = Flag("as_a_pair", "A partner's trick also entitles a seat to swap and to declare.")
TARGET = 101
RANKING = ranked(SPANISH_SUITS, "1 3 12 10 11 7 6 5 4 2", points=(11, 10, 4, 3, 2))


class Guinyot(TrickMatch):
    notation = Notation("play CARD", "swap", "declare SUIT", CARD=SPANISH, SUIT=SPANISH_SUITS)
    ranking = RANKING
    last_trick_bonus = 10

    def __init__(self, setup: Setup, *, last_chance_swap: bool = False) -> None:
        super().__init__(setup)
        self.as_a_pair = setup.flag(AS_A_PAIR)
        self.face_up = FaceUpTrump(self.deal, as_a_pair=self.as_a_pair, last_chance_swap=last_chance_swap)
        self._start_deal()

    def _start_deal(self) -> None:
        self._deal(SPANISH, each=6)
        self._show_trumps(self.face_up.turn_up())
        self.marriages = Marriages(self.deal, self.tally, trump=self.trump, consort=JACK)

    def _duties(self) -> Duties:
        if self.face_up.card or not self.trick.cards:
            return ()
        if self.trick.partner_is_winning:
            return (FOLLOW_SUIT,)
        return FOLLOW_SUIT, BEAT, trump_to_win(self.trick)

    def _entitled(self, seat: int) -> bool:
        """The last trick's winner, who now leads, or with the option its partner too."""
        return seat in self._pair_with_last_trick() and (self.as_a_pair or seat == self.trick.leader)

    def _declarations(self) -> list[str]:
        return self.marriages.moves(self.turn) if self._entitled(self.turn) else []

    def _turn_moves(self) -> list[str]:
        return super()._turn_moves() + self._declarations()

    def _between_tricks(self, winner: int) -> None:
        self.face_up.draw_round(winner, self.tricks_won)

    def _moves(self, seat: int) -> list[str]:
        moves = self._turn_moves() if seat == self.turn else []
        return [*moves, "swap"] if self.face_up.may_swap(seat, self.tricks_won) else moves

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if verb == "swap":
            return self.face_up.why_not_swap(seat, self.tricks_won)
        return super()._why_not(seat, verb, *args)

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if verb == "declare":
            return self.marriages.why_not(self.turn, args[0], entitled=self._entitled(self.turn))
        return super()._turn_refusal(verb, *args)

    def _turn_default(self) -> str:
        """Swap for a better card, then declare, then play."""
        if self.face_up.gains_by_swap(self.turn, self.tricks_won):
            return "swap"
        return next(iter(self._declarations()), None) or super()._turn_default()

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb == "swap":
            self.face_up.swap(seat)
        elif verb == "declare":
            self.marriages.declare(seat, args[0])
            if self._deal_is_over():
                self._end_deal()
        else:
            super()._do(seat, verb, *args)

    def _deal_is_over(self) -> bool:
        """A second deal stops the moment a pair has enough."""
        return super()._deal_is_over() or (self.deal.number > 1 and max(self.tally.running) >= TARGET)

    def _winners(self) -> Iterable[int] | None:
        if min(self.tally.totals) >= TARGET:
            return self._pair_with_last_trick()
        return self._pair_ahead(TARGET)

    def _view(self, seat: int | None) -> GuinyotView:
        return GuinyotView(
            **self._table(seat),
            target=TARGET,
            scores=self.tally.running,
            deal=self.deal.number,
            trump=self.trump,
            face_up=self.face_up.card,
            stock=len(self.deal.stock),
            declarations=self.marriages.declared.values(),
        )


VERSIONS: dict[int, Callable[[Setup], Match]] = {1: Guinyot, 2: partial(Guinyot, last_chance_swap=True)}
GAMES = (Game("guinyot", "Guinyot", seats=(4,), rules=VERSIONS, options=(AS_A_PAIR,), in_pairs=True),)
