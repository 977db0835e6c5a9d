"""Cards are their notation: a rank, then a suit letter."""

from collections.abc import Iterable, Sequence

SPANISH_SUITS = ("o", "c", "e", "b")
SPANISH_RANKS = ("1", "2", "3", "4", "5", "6", "7", "10", "11", "12")
FRENCH_SUITS = ("c", "d", "h", "s")
FRENCH_RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k", "a")


def pack(ranks: Sequence[str], suits: Sequence[str]) -> tuple[str, ...]:
    """Suit by suit, each in order of rank. Shuffles start from this order, and sets are spelled in it."""
    return tuple(rank + suit for suit in suits for rank in ranks)


SPANISH = pack(SPANISH_RANKS, SPANISH_SUITS)
FRENCH = pack(FRENCH_RANKS, FRENCH_SUITS)


def rank(card: str) -> str:
    """`12` for `12o`."""
    return card[:-1]


def suit(card: str) -> str:
    """`o` for `12o`."""
    return card[-1]


class Hand(list[str]):
    """Cards held by a seat. Empty is false, so a chain of duties reads `of_suit(led) or hand`."""

    def of_suit(self, wanted: str) -> "Hand":
        return Hand([card for card in self if card[-1] == wanted])

    def holds(self, cards: Iterable[str]) -> bool:
        return all(card in self for card in cards)
