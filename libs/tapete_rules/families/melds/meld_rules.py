"""What counts as a meld in a game, and how one lies on the table."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tapete_rules.pieces.cards import rank, suit

SMALLEST_MELD = 3


class Meld(NamedTuple):
    cards: tuple[str, ...]
    """A run goes from low to high, each wild card in the place that it fills."""
    run: bool


class MeldRules:
    """A meld is cards of one rank, or a run in one suit, and has at least one natural card."""

    def __init__(
        self,
        *,
        pack: Sequence[str],
        ladder: Sequence[str],
        values: Mapping[str, int],
        wild: str,
        wild_value: int,
        largest_set: int,
    ) -> None:
        """`ladder` is the ranks in the order of a run. An ace that may be low or high is at both ends."""
        self.pack = tuple(pack)
        self.wild = wild
        self.largest_set = largest_set
        self.longest_run = len(set(ladder))
        self.naturals = tuple(card for card in dict.fromkeys(pack) if card != wild)
        self.values = {wild: wild_value} | {card: values[rank(card)] for card in self.naturals}
        self.order = {card: place for place, card in enumerate(self.values)}
        self.ladders = {
            letter: tuple(step + letter for step in ladder)
            for letter in dict.fromkeys(map(suit, self.naturals))
        }

    def points(self, cards: Sequence[str]) -> int:
        return sum(self.values[card] for card in cards)

    def without_wilds(self, cards: Sequence[str]) -> list[str]:
        return [card for card in cards if card != self.wild]

    def is_set(self, cards: Sequence[str]) -> bool:
        ranks = set(map(rank, self.without_wilds(cards)))
        return len(ranks) == 1 and SMALLEST_MELD <= len(cards) <= self.largest_set

    def ladder_of(self, cards: Sequence[str]) -> tuple[str, ...]:
        return self.ladders[suit(self.without_wilds(cards)[0])]

    def run_starts(self, cards: Sequence[str]) -> list[int]:
        """Each place on its suit's ladder at which these cards can start as one run, lowest first."""
        naturals, size = self.without_wilds(cards), len(cards)
        distinct = set(naturals)
        if not naturals or len(distinct) < len(naturals) or not SMALLEST_MELD <= size <= self.longest_run:
            return []
        ladder = self.ladder_of(cards)
        starts = range(len(ladder) - size + 1)
        return [start for start in starts if distinct.issubset(ladder[start : start + size])]

    def run_from(self, start: int, cards: Sequence[str]) -> Meld:
        steps = self.ladder_of(cards)[start : start + len(cards)]
        return Meld(tuple(step if step in cards else self.wild for step in steps), run=True)

    def lay_out(self, cards: Sequence[str]) -> Meld:
        """Cards that make a meld, in order. A spare wild card stands for itself if it can, or goes last."""
        if self.is_set(cards):
            return Meld(tuple(sorted(cards, key=lambda card: (card == self.wild, self.order[card]))), False)
        starts = self.run_starts(cards)
        is_itself = self.ladder_of(cards)[starts[0]] == self.wild
        return self.run_from(starts[0] if is_itself else starts[-1], cards)
