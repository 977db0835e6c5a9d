"""Hearts: pass the dangerous cards, duck as high as possible, and unload on a suit that has run out."""

from collections.abc import Sequence

from tapete.games.v1.hearts_pb2 import HeartsView
from tapete_bots.tricks import Reading, TrickBot, cards_in
from tapete_rules.games.hearts import RANKING
from tapete_rules.pieces.cards import FRENCH, Hand, suit

HIGH_SPADES = ("qs", "ks", "as")


class HeartsBot(TrickBot[HeartsView]):
    def choose(self, view: HeartsView, legal: Sequence[str]) -> str:
        if view.passing:
            return f"pass {' '.join(sorted(_to_pass(Hand(view.hand)), key=FRENCH.index))}"
        reading = self.read(view, "", RANKING)
        cards = cards_in(legal)
        return f"play {min(cards, key=lambda card: _risk(reading, card) - _relief(reading, card))}"


def _to_pass(hand: Hand) -> list[str]:
    """Small spades stay, as they guard against the queen."""

    def danger(card: str) -> float:
        length = len(hand.of_suit(suit(card)))
        if suit(card) == "s":
            return RANKING.strength[card] + (10 if length < 5 else -5) if card in HIGH_SPADES else 0
        return RANKING.strength[card] + (suit(card) == "h") + 4 / length

    return sorted(hand, key=danger)[-3:]


def _risk(reading: Reading, card: str) -> float:
    """The penalty points that playing this card can be expected to bring."""
    trick, led = reading.trick, reading.trick.led or suit(card)
    if not trick.beaten_by(card):
        return 0
    queen_out = "qs" in reading.unseen
    below = reading.out(led) - reading.above(card)
    wins, points = 1.0, float(RANKING.points([*trick.cards, card]))
    for seat in reading.still_to_play:
        void = reading.lacks(seat, led, reading.out(led))
        forced_over = reading.lacks(seat, led, below) - void
        wins *= 1 - forced_over - 0.3 * (reading.could_beat(seat, card, led) - forced_over)
        points += void * (1 + 4 * queen_out) + (1 - void) * (led == "h")
        points += 4 * (queen_out and card in HIGH_SPADES)
    return wins * (points + 0.3)


def _relief(reading: Reading, card: str) -> float:
    """The penalty points that being rid of this card can be expected to save."""
    letter = suit(card)
    if card == "qs":
        return 6
    if card in HIGH_SPADES and "qs" in reading.unseen:
        return 3
    out = reading.out(letter)
    height = (out - reading.above(card)) / out if out else 0
    guards = letter == "s" and ("qs" in reading.unseen or "qs" in reading.hand)
    shortens = 0 if guards or not out else 0.4 / reading.held(letter)
    return height * (1.6 if letter == "h" else 1) + shortens + 0.01 * RANKING.strength[card]


BOTS = {"hearts": HeartsBot}
