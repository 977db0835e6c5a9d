"""Fishing: the sets of table cards that a played card can take."""

from collections.abc import Iterable
from functools import lru_cache

from tapete_rules.pieces.cards import SPANISH, SPANISH_RANKS, rank

FIFTEEN = 15
VALUE = {card: 1 + SPANISH_RANKS.index(rank(card)) for card in SPANISH}
_PLACE = {card: place for place, card in enumerate(SPANISH)}


def captures(card: str, table: Iterable[str]) -> tuple[str, ...]:
    """Every set of table cards that makes 15 with this card, each spelled in the pack's order."""
    return _sums(FIFTEEN - VALUE[card], tuple(sorted(table, key=_PLACE.__getitem__)))


# A turn asks again to list, to accept and to default, and the tails of one table recur within a search.
@lru_cache(maxsize=4096)
def _sums(total: int, cards: tuple[str, ...]) -> tuple[str, ...]:
    found: list[str] = []
    for place, card in enumerate(cards):
        if VALUE[card] == total:
            found.append(card)
        elif VALUE[card] < total:
            found += [f"{card} {rest}" for rest in _sums(total - VALUE[card], cards[place + 1 :])]
    return tuple(found)
