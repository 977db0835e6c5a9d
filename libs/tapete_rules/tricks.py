"""Tricks: how cards rank, what they are worth, and who is winning."""

from collections.abc import Iterable, Mapping, Sequence

from tapete_rules.cards import rank, suit


class Ranking:
    """The ranks from high to low, and the points of as many as score."""

    def __init__(self, ranks: str, points: Sequence[int] = ()) -> None:
        order = ranks.split()
        self._strength: Mapping[str, int] = {name: len(order) - place for place, name in enumerate(order)}
        self._points: Mapping[str, int] = dict(zip(order, points, strict=False))

    def strength(self, card: str) -> int:
        return self._strength[rank(card)]

    def points(self, cards: Iterable[str]) -> int:
        return sum(self._points.get(rank(card), 0) for card in cards)


SPANISH_RANKING = Ranking("1 3 12 11 10 7 6 5 4 2", points=(11, 10, 4, 3, 2))


class Trick:
    def __init__(self, leader: int, trump: str, ranking: Ranking) -> None:
        self.leader = leader
        self.trump = trump
        self.ranking = ranking
        self.cards: list[str] = []
        self.winner = leader
        self.best = ""

    def beaten_by(self, card: str) -> bool:
        if not self.cards:
            return True
        if suit(card) == suit(self.best):
            return self.ranking.strength(card) > self.ranking.strength(self.best)
        return suit(card) == self.trump

    def add(self, seat: int, card: str) -> None:
        if self.beaten_by(card):
            self.winner, self.best = seat, card
        self.cards.append(card)
