"""Blackjack: a flat bet, no insurance, and basic strategy.

The strategy is that for six decks, a dealer who stands on soft 17, doubling after splits and no surrender.
A dealer's blackjack takes only the original bet, so it is no reason to hold back a double or a split.
"""

from collections.abc import Container, Mapping, Sequence

from tapete.games.v1.blackjack_pb2 import BlackjackHand, BlackjackView
from tapete_bots.bot import Bot
from tapete_rules.families.blackjack.hands import ACE, VALUES

FLAT_BET = 10


def _from(low: int, high: int) -> range:
    return range(low, high + 1)


Chart = Mapping[int, Container[int]]
"""For a hand's total, or a pair's card, the dealer's cards against which the move is right."""

_ALWAYS = _from(ACE, 10)
_SPLIT: Chart = {
    ACE: _ALWAYS,
    2: _from(2, 7),
    3: _from(2, 7),
    4: _from(5, 6),
    6: _from(2, 6),
    7: _from(2, 7),
    8: _ALWAYS,
    9: (*_from(2, 6), 8, 9),
}
_DOUBLE_HARD: Chart = {9: _from(3, 6), 10: _from(2, 9), 11: _from(2, 10)}
_DOUBLE_SOFT: Chart = {
    **dict.fromkeys((13, 14), _from(5, 6)),
    **dict.fromkeys((15, 16), _from(4, 6)),
    **dict.fromkeys((17, 18), _from(3, 6)),
}
_STAND_HARD: Chart = {
    12: _from(4, 6),
    **dict.fromkeys(_from(13, 16), _from(2, 6)),
    **dict.fromkeys(_from(17, 20), _ALWAYS),
}
_STAND_SOFT: Chart = {18: _from(2, 8), 19: _ALWAYS, 20: _ALWAYS}


def _basic_strategy(hand: BlackjackHand, dealer: int, legal: Sequence[str]) -> str:
    double, stand = (_DOUBLE_SOFT, _STAND_SOFT) if hand.soft else (_DOUBLE_HARD, _STAND_HARD)
    if "split" in legal and dealer in _SPLIT.get(VALUES[hand.cards[0]], ()):
        return "split"
    if "double" in legal and dealer in double.get(hand.total, ()):
        return "double"
    return "stand" if dealer in stand.get(hand.total, ()) else "hit"


class BlackjackBot(Bot[BlackjackView]):
    def choose(self, view: BlackjackView, legal: Sequence[str]) -> str | None:
        seat = view.seats[self.seat]
        if "hit" in legal:
            return _basic_strategy(seat.hands[view.hand_in_play], VALUES[view.dealer_card], legal)
        if "decline" in legal:
            return "decline"
        if legal[0] == "leave":
            return None
        return f"bet {min(max(FLAT_BET, view.min_bet), view.max_bet, seat.chips // 2 * 2)}"


BOTS = {"blackjack": BlackjackBot}
