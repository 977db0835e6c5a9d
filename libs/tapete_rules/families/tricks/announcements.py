"""Belote's combinations, and the best-scoring set of them in a hand."""

from collections.abc import Collection, Iterator
from itertools import combinations, groupby
from typing import NamedTuple

from tapete_rules.pieces.cards import FRENCH_SUITS, pack

RANKS = ("7", "8", "9", "10", "j", "q", "k", "a")
BRELAN_POINTS = {"j": 200, "9": 150, "a": 100, "10": 100, "k": 100, "q": 100}
SEQUENCE_POINTS = {3: 20, 4: 50, 5: 100, 6: 100, 7: 100}


class Combination(NamedTuple):
    code: str
    cards: tuple[str, ...]
    points: int


_BRELANS = [Combination("brelan", pack([rank], FRENCH_SUITS), worth) for rank, worth in BRELAN_POINTS.items()]
_SUITS_IN_ORDER = [pack(RANKS, [suit]) for suit in FRENCH_SUITS]


def best_combinations(hand: Collection[str]) -> list[Combination]:
    """Each card is used once, so a brelan may cost a sequence. Of equal sets, the one with more brelans."""
    held = set(hand)
    brelans = [brelan for brelan in _BRELANS if held.issuperset(brelan.cards)]
    sets = (
        [*chosen, *_sequences(held.difference(*(brelan.cards for brelan in chosen)))]
        for count in range(len(brelans), -1, -1)
        for chosen in combinations(brelans, count)
    )
    return max(sets, key=lambda found: sum(combination.points for combination in found))


def _sequences(cards: set[str]) -> Iterator[Combination]:
    for whole_suit in _SUITS_IN_ORDER:
        for run in [tuple(group) for held, group in groupby(whole_suit, cards.__contains__) if held]:
            # Only a whole suit is long enough to score more in two parts.
            for part in (run[:3], run[3:]) if run == whole_suit else (run,):
                if len(part) in SEQUENCE_POINTS:
                    yield Combination("sequence", part, SEQUENCE_POINTS[len(part)])
