"""Siete y Media, of one deal, with one mistake each. `PLAIN` has none, and no bot or layout either."""

import itertools
import random
from dataclasses import replace

from siete_y_media.messages_pb2 import CardTaken
from siete_y_media.rules import DEALS, GAME, SieteYMedia
from tapete_rules.authoring import WHOLE, Chips, JackpotKind, Number, Outcome, Share, StakeKind, not_now


def variant(name, rules=SieteYMedia, **terms):
    return replace(GAME, id=name, name=name, rules={1: rules}, options=(replace(DEALS, default=1),), **terms)


class Raises(SieteYMedia):
    def _end_turn(self, seat):
        raise KeyError("a slip")


class RefusesLate(SieteYMedia):
    def _end_turn(self, seat):
        self.bust[seat] = True
        raise not_now("stand")


class Overpays(SieteYMedia):
    def _finish(self, outcome):
        super()._finish(replace(outcome, prizes=(Share("win", WHOLE, (0,)), Share("more", WHOLE, (1,)))))

    def standing_chips(self):
        return {0: 1_000_000}


class Fickle(Overpays):
    """It does not even replay."""

    turns = itertools.count(1)

    def _give_turn(self, seat):
        self.turn = seat
        self._restart_clock(20 + next(self.turns))


class Blind(SieteYMedia):
    def _view(self, seat):
        if self.turn != self.deal.first_seat:
            raise KeyError("a slip")
        return super()._view(seat)


class Stuck(SieteYMedia):
    def _waiting(self):
        if self.turn != self.deal.first_seat:
            raise KeyError("a slip")
        return super()._waiting()


class Generous(SieteYMedia):
    def _finish(self, outcome):
        chips = tuple(Chips(seat, 150) for seat in range(self.seats))
        super()._finish(Outcome(outcome.winners, outcome.scores, chips))


class Leaks(SieteYMedia):
    def _view(self, seat):
        view = super()._view(seat)
        view.hand.extend(self.deal.hands[0])
        return view


class Blabs(SieteYMedia):
    def _end_turn(self, seat):
        self._tell(CardTaken(seat=seat, card=self.deal.hands[seat][0]))
        super()._end_turn(seat)


class Rolls(SieteYMedia):
    def _hit(self, seat):
        random.shuffle(self.deal.stock)
        super()._hit(seat)


class Dawdles(SieteYMedia):
    def parting_move(self, seat):
        return "wait"


class Endless(SieteYMedia):
    def _end_turn(self, seat):
        self._give_turn(1 - seat)


class Stalls(SieteYMedia):
    def _end_turn(self, seat):
        """The turn is given to nobody."""


class Mumbles(SieteYMedia):
    def _turn_moves(self):
        return ["stand"]

    def _turn_refusal(self, verb, *args):
        raise KeyError("a slip")


PLAIN = variant("plain")
ENDLESS, STALLS = variant("endless", Endless), variant("stalls", Stalls)
MUMBLES = variant("mumbles", Mumbles)
RAISES, LATE, OVERPAYS = (
    variant("raises", Raises),
    variant("late", RefusesLate),
    variant("overpays", Overpays),
)
BLIND, STUCK = variant("blind", Blind), variant("stuck", Stuck)
LEAKS, BLABS, ROLLS = variant("leaks", Leaks), variant("blabs", Blabs), variant("rolls", Rolls)
DAWDLES, FICKLE = variant("dawdles", Dawdles), variant("fickle", Fickle)
BANKED = variant("banked", Generous, stake=StakeKind.BANKED, entry=Number("buy_in", "Chips.", 100, 1, 10_000))
ROOM = variant("room", room=True)
LUCKY = variant("lucky", jackpot=JackpotKind.STREAK)
BRISCA = variant("brisca")
MISNAMED = variant("another")
SEATLESS = variant("seatless", seats=())
