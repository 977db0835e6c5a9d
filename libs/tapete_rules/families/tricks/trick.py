"""Tricks: how cards rank, what they are worth, and who is winning."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tapete_rules.core.seating import partner
from tapete_rules.pieces.cards import FRENCH_SUITS, SPANISH_SUITS, suit


class Ranking(NamedTuple):
    """Each card's strength within its suit, and the points of the cards that score."""

    strength: Mapping[str, int]
    worth: Mapping[str, int]

    def points(self, cards: Iterable[str]) -> int:
        return sum(self.worth.get(card, 0) for card in cards)

    def but(self, other: "Ranking") -> "Ranking":
        """This ranking, except for the cards that the other speaks of."""
        return Ranking({**self.strength, **other.strength}, {**self.worth, **other.worth})


def ranked(suits: Sequence[str], ranks: str, points: Sequence[int] = ()) -> Ranking:
    """The ranks from high to low, and the points of as many as score."""
    order = ranks.split()
    worth = dict(zip(order, points, strict=False))
    return Ranking(
        {rank + letter: len(order) - place for letter in suits for place, rank in enumerate(order)},
        {rank + letter: worth.get(rank, 0) for letter in suits for rank in order},
    )


SPANISH_RANKING = ranked(SPANISH_SUITS, "1 3 12 11 10 7 6 5 4 2", points=(11, 10, 4, 3, 2))
ACE_HIGH = ranked(FRENCH_SUITS, "a k q j 10 9 8 7 6 5 4 3 2")


class Trick:
    """The seats' cards, one each. With no trumps, `trump` is empty."""

    def __init__(self, leader: int, trump: str, ranking: Ranking, seats: int = 4) -> None:
        self.seats = seats
        self.leader = leader
        self.trump = trump
        self.ranking = ranking
        self.cards: list[str] = []
        self.led = ""
        self.best = ""
        self.winner = leader

    @property
    def next_seat(self) -> int:
        return (self.leader + len(self.cards)) % self.seats

    @property
    def next_partner(self) -> int | None:
        """The partner of the seat that plays next. With fewer than four seats there are none."""
        return partner(self.next_seat) if self.seats == 4 else None

    @property
    def trump_is_winning(self) -> bool:
        return bool(self.cards) and suit(self.best) == self.trump

    @property
    def partner_is_winning(self) -> bool:
        """For the seat that plays next."""
        return self.winner == self.next_partner

    def beats(self, card: str, other: str) -> bool:
        """Whether `card` would take the trick from `other`."""
        if suit(card) == suit(other):
            return self.ranking.strength[card] > self.ranking.strength[other]
        return suit(card) == self.trump

    def beaten_by(self, card: str) -> bool:
        return not self.cards or self.beats(card, self.best)

    def add(self, card: str) -> None:
        if self.beaten_by(card):
            self.winner, self.best = self.next_seat, card
        self.led = self.led or suit(card)
        self.cards.append(card)
