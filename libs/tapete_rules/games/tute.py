"""Tute: the whole pack is dealt, suit must be followed, and two pairs play for 101."""

from collections.abc import Iterable

from tapete.games.v1.tricks_pb2 import TuteDeclared
from tapete.games.v1.tute_pb2 import TuteView
from tapete_rules.authoring import (
    BEAT,
    FOLLOW_SUIT,
    SPANISH,
    SPANISH_RANKING,
    SPANISH_SUITS,
    TRUMP,
    Duties,
    Flag,
    Game,
    IllegalMove,
    Notation,
    Setup,
    TrickMatch,
    pack,
    side_of,
    trump_to_win,
)
from tapete_rules.families.tricks.marriages import KING, KNIGHT, Marriages

MUST_BEAT = Flag("must_beat", "A seat must beat the winning card, by following or trumping, if it can.")
TARGET = 101
TUTES = (pack([KING], SPANISH_SUITS), pack([KNIGHT], SPANISH_SUITS))


class Tute(TrickMatch):
    notation = Notation("play CARD", "declare SUIT", "declare tute", CARD=SPANISH, SUIT=SPANISH_SUITS)
    ranking = SPANISH_RANKING
    last_trick_bonus = 10

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.must_beat = setup.flag(MUST_BEAT)
        self.declared_this_turn = False
        self.tute: TuteDeclared | None = None
        self._start_deal()

    def _start_deal(self) -> None:
        self._deal(SPANISH, each=10)
        self.trump_card = self.deal.hands[self.deal.dealer][-1]
        self._show_trumps(self.trump_card)
        self.marriages = Marriages(self.deal, self.tally, trump=self.trump, consort=KNIGHT)

    def _duties(self) -> Duties:
        if not self.trick.cards:
            return ()
        return (FOLLOW_SUIT, BEAT, trump_to_win(self.trick)) if self.must_beat else (FOLLOW_SUIT, TRUMP)

    def _entitled(self, seat: int) -> bool:
        """One declaration, in the trick after one that the seat's pair won."""
        return seat in self._pair_with_last_trick() and not self.declared_this_turn

    def _card_played(self, seat: int, card: str) -> None:
        self.declared_this_turn = False

    def _tute_held(self, seat: int) -> tuple[str, ...] | None:
        return next(filter(self.deal.hands[seat].holds, TUTES), None)

    def _declarations(self) -> list[str]:
        if not self._entitled(self.turn):
            return []
        marriages = self.marriages.moves(self.turn)
        return ["declare tute", *marriages] if self._tute_held(self.turn) else marriages

    def _turn_moves(self) -> list[str]:
        return super()._turn_moves() + self._declarations()

    def _turn_refusal(self, verb: str, *args: str) -> IllegalMove:
        if verb != "declare":
            return super()._turn_refusal(verb, *args)
        if self.declared_this_turn:
            return IllegalMove("one_declaration", "You can make only one declaration in a trick.")
        entitled = self._entitled(self.turn)
        if args[0] == "tute" and entitled:
            return IllegalMove("no_tute", "A tute is all four kings, or all four knights.")
        return self.marriages.why_not(self.turn, args[0], entitled=entitled)

    def _turn_default(self) -> str:
        return next(iter(self._declarations()), None) or super()._turn_default()

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if verb != "declare":
            super()._do(seat, verb, *args)
            return
        self.declared_this_turn = True
        if args[0] == "tute":
            self._declare_tute(seat)
        else:
            self.marriages.declare(seat, args[0])

    def _declare_tute(self, seat: int) -> None:
        self.tute = TuteDeclared(seat=seat, cards=self._tute_held(seat))
        self._tell(self.tute)
        self.tally.add("tute", side_of(seat), 0, seat=seat)
        self._end_deal()

    def _winners(self) -> Iterable[int] | None:
        if self.tute:
            return side_of(self.tute.seat)
        if max(self.tally.totals) < TARGET:
            return None
        return self._pair_ahead(TARGET) or self._pair_with_last_trick()

    def _view(self, seat: int | None) -> TuteView:
        return TuteView(
            **self._table(seat),
            target=TARGET,
            scores=self.tally.running,
            deal=self.deal.number,
            trump=self.trump,
            trump_card=self.trump_card,
            declarations=self.marriages.declared.values(),
            tute=self.tute,
        )


GAMES = (Game("tute", "Tute", seats=(4,), rules={1: Tute}, options=(MUST_BEAT,), in_pairs=True),)
