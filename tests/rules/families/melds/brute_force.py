"""The rules of melding again, as plainly as they can be put. It shares no code with the solver."""

from collections import Counter
from functools import cache
from itertools import combinations, product


class Rules:
    def __init__(self, ranks, suits, values, wild, wild_value, largest_set, copies, wilds):
        self.wild, self.largest_set = wild, largest_set
        self.ranks, self.suits = ranks.split(), suits
        self.value = {
            rank + suit: value for rank, value in zip(self.ranks, values, strict=True) for suit in suits
        }
        self.pack = [card for card in self.value if card != wild] * copies + [wild] * wilds
        self.value[wild] = wild_value
        self.runs = {
            size: [
                Counter(rank + suit for rank in self.ranks[low : low + size])
                for suit in suits
                for low in range(len(self.ranks) - size + 1)
            ]
            for size in range(3, 12)
        }
        self.is_meld = cache(self._is_meld)
        self.best = cache(self._best)

    def points(self, cards):
        return sum(self.value[card] for card in cards)

    def naturals(self, cards):
        return [card for card in cards if card != self.wild]

    def is_set(self, cards):
        return 3 <= len(cards) <= self.largest_set and len({card[:-1] for card in self.naturals(cards)}) == 1

    def runs_for(self, cards):
        """Each run of real cards that these could stand for."""
        naturals = self.naturals(cards)
        if len({card[-1] for card in naturals}) != 1 or len(set(naturals)) != len(naturals):
            return []
        return [list(run) for run in self.runs.get(len(cards), []) if all(card in run for card in naturals)]

    def _is_meld(self, cards):
        return self.is_set(cards) or bool(self.runs_for(cards))

    def _best(self, cards):
        """The least (points left, melds) of a sorted hand: its first card tries each subset of the rest."""
        if not cards:
            return 0, 0
        first, *rest = cards
        points, melds = self.best(tuple(rest))
        ways = [(points + self.value[first], melds)]
        for size in range(2, len(rest) + 1):
            for others in set(combinations(rest, size)):
                if self.is_meld((first, *others)):
                    points, melds = self.best(less(rest, others))
                    ways.append((points, melds + 1))
        return min(ways)

    def can_take(self, meld, cards):
        """Whether these cards all go on this meld, with its wild card kept in one place."""
        if not cards or self.is_set((*meld, *cards)):
            return True
        return any(
            set(short) <= set(long) and not set(short) & set(self.naturals(cards))
            for short in self.runs_for(meld)
            for long in self.runs_for((*meld, *cards))
        )

    def least_after_lay_offs(self, cards, melds):
        """Try every card on every meld, or on none."""
        return min(
            self.points(card for card, place in zip(cards, places, strict=True) if place is None)
            for places in product([None, *range(len(melds))], repeat=len(cards))
            if all(
                self.can_take(
                    meld, [card for card, place in zip(cards, places, strict=True) if place == index]
                )
                for index, meld in enumerate(melds)
            )
        )

    def crowded(self, rng, size):
        """Cards from a few neighbouring ranks and suits, with any number of the wild ones."""
        wilds = rng.randint(0, self.pack.count(self.wild))
        while True:
            low, suits = rng.randrange(len(self.ranks)), rng.sample(self.suits, rng.randint(1, 4))
            ranks = (self.ranks * 2)[low : low + rng.randint(2, 9)]
            pool = [card for card in self.naturals(self.pack) if card[:-1] in ranks and card[-1] in suits]
            if size <= len(pool) <= 3 * size:
                return rng.sample([self.wild] * wilds + rng.sample(pool, size - wilds), size)


def less(cards, gone):
    left = list(cards)
    for card in gone:
        left.remove(card)
    return tuple(sorted(left))


CHINCHON = Rules("1 2 3 4 5 6 7 10 11 12", "oceb", [*range(1, 8), 10, 10, 10], "1o", 1, 4, copies=1, wilds=1)
REMIGIO = Rules(
    "a 2 3 4 5 6 7 8 9 10 j q k a", "cdhs", [*range(1, 11), 10, 10, 10, 1], "jk", 20, 99, copies=2, wilds=4
)
