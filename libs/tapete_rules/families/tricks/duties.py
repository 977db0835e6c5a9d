"""What a seat must play to a trick.

A game lists its duties in order. Each binds only if the seat can meet it along with those before it, so
`(FOLLOW_SUIT, TRUMP)` reads: follow suit; failing that, trump; failing that, play anything.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tapete_rules.core.refusal import IllegalMove
from tapete_rules.families.tricks.trick import Trick
from tapete_rules.pieces.cards import suit


class Duty(NamedTuple):
    """A rule on what may be played to a trick, and its refusal. It binds only a seat that can meet it."""

    code: str
    sentence: str
    met_by: Callable[[str, Trick], bool]

    def narrow(self, cards: list[str], trick: Trick) -> list[str]:
        return [card for card in cards if self.met_by(card, trick)] or cards


Duties = tuple[Duty, ...]

FOLLOW_SUIT = Duty("must_follow_suit", "You must follow suit.", lambda card, trick: suit(card) == trick.led)
BEAT = Duty(
    "must_beat",
    "You must beat the winning card.",
    lambda card, trick: suit(card) == trick.led and trick.beaten_by(card),
)
TRUMP = Duty("must_trump", "You must play a trump.", lambda card, trick: suit(card) == trick.trump)
OVERTRUMP = Duty("must_overtrump", "You must play a higher trump.", lambda card, trick: trick.beaten_by(card))


def trump_to_win(trick: Trick) -> Duty:
    """The duty to play a trump that takes the trick. A trump that would lose need not be played."""
    return OVERTRUMP if trick.trump_is_winning else TRUMP


def playable(hand: list[str], trick: Trick, duties: Iterable[Duty]) -> list[str]:
    for duty in duties:
        hand = duty.narrow(hand, trick)
    return hand


def duty_broken(card: str, hand: list[str], trick: Trick, duties: Iterable[Duty]) -> IllegalMove:
    """The first duty that rules out a card of the hand which is not playable."""
    for duty in duties:
        hand = duty.narrow(hand, trick)
        if card not in hand:
            return IllegalMove(duty.code, duty.sentence)
    raise ValueError(f"{card} breaks no duty.")
