"""What four cards are worth in each round of Mus."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from tapete_rules.pieces.cards import rank

LOWEST_GAME = 31
PAIRS_NAMES = {1: "pair", 2: "medias", 3: "duples"}
_TRADITIONAL_RANKS = {3: 12, 2: 1}
_TRADITIONAL_GAMES = (33, 34, 35, 36, 37, 40, 32, 31)


class Round(StrEnum):
    BIG = "big"
    SMALL = "small"
    PAIRS = "pairs"
    GAME = "game"
    POINT = "point"


class Holding(NamedTuple):
    strength: tuple[int, ...]
    """The greater wins. Empty for a hand that takes no part in the round."""
    worth: int = 0
    """What the hand adds at the count in Pairs or Game, if its pair wins."""


def ranks_of(cards: Iterable[str], traditional: bool) -> tuple[int, ...]:
    """What the cards count as, from high to low. Suits mean nothing in Mus."""
    ranks = [int(rank(card)) for card in cards]
    if traditional:
        ranks = [_TRADITIONAL_RANKS.get(each, each) for each in ranks]
    return tuple(sorted(ranks, reverse=True))


def total(ranks: Iterable[int]) -> int:
    return sum(min(each, 10) for each in ranks)


@cache
def holding(round_: Round, ranks: tuple[int, ...], traditional: bool) -> Holding:
    match round_:
        case Round.BIG:
            return Holding(ranks)
        case Round.SMALL:
            return Holding(tuple(-each for each in reversed(ranks)))
        case Round.PAIRS:
            return _pairs(*ranks)
        case Round.GAME:
            return _game(total(ranks), traditional)
        case Round.POINT:
            return Holding((total(ranks),))


def _pairs(first: int, second: int, third: int, fourth: int) -> Holding:
    if first == second and third == fourth:
        return Holding((3, first, third), worth=3)
    if first == third or second == fourth:
        return Holding((2, second), worth=2)
    if second in (first, third):
        return Holding((1, second), worth=1)
    return Holding((1, third), worth=1) if third == fourth else Holding(())


def _game(points: int, traditional: bool) -> Holding:
    if points < LOWEST_GAME:
        return Holding(())
    if traditional:
        return Holding((_TRADITIONAL_GAMES.index(points),), worth=3 if points == 31 else 2)
    return Holding((points,), worth={31: 3, 32: 2}.get(points, 1))
