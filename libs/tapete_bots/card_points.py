"""Choosing a card where tricks are won for the points in them: Brisca, Tute, Guinyot and Belote."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

from tapete.games.v1.tricks_pb2 import MarriageDeclared
from tapete_bots.tricks import Reading, cards_in
from tapete_rules.families.tricks.marriages import KING
from tapete_rules.families.tricks.trick import SPANISH_RANKING
from tapete_rules.pieces.cards import SPANISH_SUITS, suit

Marriage = tuple[str, str]
MARRIED_CARD = 20


class Style(NamedTuple):
    """How a game's cards are weighed, in card points."""

    follows: bool
    """Whether suit must be followed."""
    keenness: float
    """How often a seat that can take the trick does so."""
    trick: float
    """What a trick is worth besides its cards: the lead, and the right to declare."""
    trump: float
    """What any trump is worth keeping for."""
    master: float
    """What a card that nothing in its suit can beat is worth keeping for."""
    risk: float
    """The share of a plain card's points that keeping it is likely to lose."""
    length: float
    """The gain in shortening a short suit, so as to trump it later."""


def best_card(
    reading: Reading, legal: Sequence[str], style: Style, marriages: Iterable[Marriage] = ()
) -> str:
    """The card with the best return now, less what it would be worth if kept."""
    married = {card for cards in marriages if set(cards) <= set(reading.hand) for card in cards}

    def gain(card: str) -> float:
        kept = _worth_keeping(reading, card, style) + MARRIED_CARD * (card in married)
        return _return_now(reading, card, style) - kept

    return f"play {max(cards_in(legal), key=gain)}"


def good_swap(legal: Sequence[str], face_up: str) -> str | None:
    """Only the cards that score outrank the seven."""
    return "swap" if "swap" in legal and SPANISH_RANKING.worth[face_up] else None


def first_declaration(legal: Sequence[str]) -> str | None:
    """The rules list the best one first."""
    return next((move for move in legal if move.startswith("declare")), None)


def undeclared(declarations: Iterable[MarriageDeclared], consort: str) -> list[Marriage]:
    declared = {declaration.suit for declaration in declarations}
    return [(KING + letter, consort + letter) for letter in SPANISH_SUITS if letter not in declared]


def _return_now(reading: Reading, card: str, style: Style) -> float:
    trick = reading.trick
    wins, led = trick.beaten_by(card), trick.led or suit(card)
    best = card if wins else trick.best
    ours = float(wins or trick.partner_is_winning)
    for seat in reading.still_to_play:
        takes = style.keenness * reading.could_beat(seat, best, led, follows=style.follows)
        ours += (1 - ours) * takes / 2 if seat == trick.next_partner else -ours * takes
    at_stake = trick.ranking.points([*trick.cards, card]) + style.trick + 2 * len(reading.still_to_play)
    return (2 * ours - 1) * at_stake


def _worth_keeping(reading: Reading, card: str, style: Style) -> float:
    ranking, mastery = reading.trick.ranking, 1 / (1 + reading.above(card)) ** 2
    if suit(card) == reading.trick.trump:
        return style.trump + mastery * style.master + ranking.worth[card] * (1 + mastery) / 2
    lasts = _both_opponents_follow(reading, suit(card)) if style.follows else 0.3
    hoped = mastery * lasts * (style.master + ranking.worth[card]) - style.risk * ranking.worth[card]
    return hoped - style.length / reading.held(suit(card))


def _both_opponents_follow(reading: Reading, letter: str) -> float:
    seat, out = reading.trick.next_seat, reading.out(letter)
    return prod(1 - reading.lacks(opponent % 4, letter, out) for opponent in (seat + 1, seat + 3))
