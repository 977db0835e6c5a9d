"""The exact search for a hand's best melds: the fewest points left over, and then the fewest melds.

A hand or a meld is one integer, with a four-bit count for each card and the wild cards' count lowest. Twins
are then one state, and taking a meld from a hand is a subtraction. The search settles the hand's highest
card, which is either in one of its melds or left over, and remembers the cost of each remainder.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tapete_rules.families.melds.meld_rules import SMALLEST_MELD, Meld, MeldRules

_BITS = 4
_POINT = 16
"""A cost is points * _POINT + melds, so that one comparison applies both rules."""
_SUIT_GAP = 32
"""Suits are laid on one line, too far apart for wild cards to bridge."""


class Arrangement(NamedTuple):
    melds: tuple[Meld, ...]
    unmelded: tuple[str, ...]
    points: int


class _Packing:
    """A game's cards as integers."""

    def __init__(self, rules: MeldRules) -> None:
        self.cards = tuple(rules.order)
        self.unit = {card: 1 << _BITS * place for card, place in rules.order.items()}
        self.costs = [rules.values[card] * _POINT for card in self.cards]
        # The top bit of every count. Taking away a card that is not there borrows from it.
        self.guards = sum(self.unit.values()) << _BITS - 1
        self.spots: dict[str, list[tuple[int, int]]] = {card: [] for card in self.cards}
        for row, ladder in enumerate(rules.ladders.values()):
            for step, card in enumerate(ladder):
                if card != rules.wild:
                    self.spots[card].append((row * _SUIT_GAP + step, self.unit[card]))

    def pack(self, cards: Sequence[str]) -> int:
        return sum(map(self.unit.__getitem__, cards))

    def unpack(self, packed: int) -> list[str]:
        cards = []
        while packed:
            cards.append(card := self.cards[_highest(packed)])
            packed -= self.unit[card]
        return cards[::-1]


_packing = lru_cache(maxsize=8)(_Packing)


def _highest(packed: int) -> int:
    return (packed.bit_length() - 1) // _BITS


class Solver:
    """Answers for one hand, and for that hand `without` some of its cards."""

    def __init__(self, rules: MeldRules, cards: Sequence[str]) -> None:
        self.rules = rules
        self.cards = cards
        self._packing = _packing(rules)
        self._hand = self._packing.pack(cards)
        wilds = cards.count(rules.wild)
        melds = sorted({*self._sets(wilds), *self._runs(wilds)}, reverse=True)
        self._costs = {0: 0} | dict.fromkeys(melds, 1)
        self._headed_by: dict[int, list[int]] = {}
        used = 0
        for meld in melds:
            self._headed_by.setdefault(_highest(meld), []).append(meld)
            used |= meld
        unit = self._packing.unit
        self.stranded = [card for card in cards if not used & 7 * unit[card]]
        """The cards that fit no meld at all. They rule out most closings with no search."""

    def points(self, *without: str) -> int:
        return self._cost(self._hand - self._packing.pack(without)) // _POINT

    def best(self, *without: str) -> Arrangement:
        return next(self.all_best(*without))

    def all_best(self, *without: str) -> Iterator[Arrangement]:
        """Every arrangement that ties for best, from the one that melds the pack's last cards together."""
        hand = self._hand - self._packing.pack(without)
        for melds in self._best_melds(hand):
            unmelded = self._packing.unpack(hand - sum(melds))
            laid_out = tuple(self.rules.lay_out(self._packing.unpack(meld)) for meld in melds)
            yield Arrangement(laid_out, tuple(unmelded), self.rules.points(unmelded))

    def _sets(self, wilds: int) -> Iterator[int]:
        by_rank: dict[str, list[str]] = {}
        for card in self.rules.without_wilds(self.cards):
            by_rank.setdefault(card[:-1], []).append(card)
        for cards in by_rank.values():
            if len(cards) + wilds < SMALLEST_MELD:
                continue
            sizes = {0: 0}
            for card in cards:
                unit = self._packing.unit[card]
                sizes |= {naturals + unit: size + 1 for naturals, size in sizes.items()}
            del sizes[0]
            for naturals, size in sizes.items():
                fewest, most = max(0, SMALLEST_MELD - size), min(wilds, self.rules.largest_set - size)
                yield from range(naturals + fewest, naturals + most + 1)

    def _runs(self, wilds: int) -> Iterator[int]:
        """Sweep the cards from low to high, growing each run whose gaps the wild cards can still fill."""
        spots = self._packing.spots
        growing: list[tuple[int, int, int]] = []
        for spot, unit in sorted([spot for card in set(self.cards) for spot in spots[card]]):
            alive: list[tuple[int, int, int]] = []
            for run in growing:
                naturals, first, size = run
                if (gaps := spot - first - size) <= wilds:
                    alive += run, (naturals + unit, first, size + 1)
                    # One natural card and two wild ones are left to `_sets`.
                    if size + 1 + wilds >= SMALLEST_MELD:
                        fewest = max(gaps, SMALLEST_MELD - size - 1)
                        most = min(wilds, self.rules.longest_run - size - 1)
                        yield from range(naturals + unit + fewest, naturals + unit + most + 1)
            alive.append((unit, spot, 1))
            growing = alive

    def _melds_for(self, hand: int, top: int) -> list[int]:
        """The melds within this hand that hold its highest card."""
        guards = self._packing.guards
        guarded = hand | guards
        return [meld for meld in self._headed_by.get(top, ()) if (guarded - meld) & guards == guards]

    def _cost(self, hand: int) -> int:
        if (known := self._costs.get(hand)) is not None:
            return known
        top = _highest(hand)
        costs = []
        for meld in self._melds_for(hand, top):
            costs.append(1 + self._cost(hand - meld))
            if costs[-1] == 2:  # Only a single meld would be better, and those are all known already.
                break
        else:
            costs.append(self._packing.costs[top] + self._cost(hand - (1 << _BITS * top)))
        self._costs[hand] = cost = min(costs)
        return cost

    def _best_melds(self, hand: int) -> Iterator[tuple[int, ...]]:
        if not hand:
            yield ()
            return
        top, cost = _highest(hand), self._cost(hand)
        for meld in self._melds_for(hand, top):
            if 1 + self._cost(hand - meld) == cost:
                yield from ((*rest, meld) for rest in self._best_melds(hand - meld))
        rest = hand - (1 << _BITS * top)
        if self._packing.costs[top] + self._cost(rest) == cost:
            yield from self._best_melds(rest)


solver_for = lru_cache(maxsize=256)(Solver)
"""Takes the cards as a tuple. A turn asks about one hand several times: for its moves, view and default."""
