"""Bingo cards: how each kind is drawn, what wins on it, and a seat's marks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import comb

from tapete_rules.core.chance import Chance

BLANK = 0
"""A square with no number, or the free centre. It counts as marked."""

Squares = int
"""A set of a card's squares, one bit each, row by row."""


def _squares(places: Iterable[int]) -> Squares:
    return sum(1 << place for place in places)


@dataclass
class Card:
    numbers: tuple[int, ...]
    unmarked: Squares
    lacking: int = 0

    def count(self, patterns: Sequence[Squares]) -> None:
        self.lacking = min([(pattern & self.unmarked).bit_count() for pattern in patterns])


@dataclass(frozen=True)
class Layout:
    """A kind of card. All cards of a kind have lines of the same lengths, so none is luckier than another."""

    rows: int
    columns: tuple[range, ...]
    """The numbers that each column draws from."""
    size: int
    """How many numbers a card has."""
    lines: tuple[Squares, ...]
    filled: Callable[[Chance], Sequence[Sequence[int]]]
    """For each row of a new card, the columns that hold a number."""
    ascending: bool = False

    @property
    def balls(self) -> int:
        return self.columns[-1][-1]

    @cached_property
    def patterns(self) -> tuple[tuple[Squares, ...], ...]:
        """The ways to make a line, a double line and a full card."""
        double_lines = tuple(one | other for one, other in combinations(self.lines, 2))
        return self.lines, double_lines, (_squares(range(self.rows * len(self.columns))),)

    def chance_of_full_card(self, call: int) -> Fraction:
        """That all a card's numbers are among the first `call` balls."""
        return Fraction(comb(call, self.size), comb(self.balls, self.size))

    def draw(self, chance: Chance) -> Card:
        filled, width = self.filled(chance), len(self.columns)
        numbers = [BLANK] * (self.rows * width)
        for column, choices in enumerate(self.columns):
            rows = [row for row in range(self.rows) if column in filled[row]]
            drawn = chance.take_many(list(choices), len(rows))
            for row, number in zip(rows, sorted(drawn) if self.ascending else drawn, strict=True):
                numbers[row * width + column] = number
        return Card(tuple(numbers), _squares(place for place, number in enumerate(numbers) if number))


_FIVE_OF_NINE = tuple(combinations(range(9), 5))


def _five_a_row(chance: Chance) -> Sequence[Sequence[int]]:
    """Starting again, where a column is empty, keeps every valid arrangement equally likely."""
    while True:
        rows = [_FIVE_OF_NINE[chance.below(len(_FIVE_OF_NINE))] for _ in range(3)]
        if len({column for row in rows for column in row}) == 9:
            return rows


def _all_but_the_centre(_: Chance) -> Sequence[Sequence[int]]:
    return [range(5), range(5), (0, 1, 3, 4), range(5), range(5)]


def _all_sixteen(_: Chance) -> Sequence[Sequence[int]]:
    return [range(4)] * 4


def _rows(height: int, width: int) -> tuple[Squares, ...]:
    return tuple(_squares(range(row * width, (row + 1) * width)) for row in range(height))


def _lines_of_a_square(side: int) -> tuple[Squares, ...]:
    last = side * side - 1
    columns = [range(column, last + 1, side) for column in range(side)]
    diagonals = [range(0, last + 1, side + 1), range(side - 1, last, side - 1)]
    corners = (0, side - 1, last - side + 1, last)
    return (*_rows(side, side), *map(_squares, columns + diagonals), _squares(corners))


def _fifteens(columns: int) -> tuple[range, ...]:
    return tuple(range(15 * column + 1, 15 * column + 16) for column in range(columns))


_TENS = (range(1, 10), *(range(ten, ten + 10) for ten in range(10, 80, 10)), range(80, 91))

NINETY = Layout(3, _TENS, 15, _rows(3, 9), _five_a_row, ascending=True)
SEVENTY_FIVE = Layout(5, _fifteens(5), 24, _lines_of_a_square(5), _all_but_the_centre)
SIXTY = Layout(4, _fifteens(4), 16, _lines_of_a_square(4), _all_sixteen)


class Book:
    """One seat's cards and marks. The counts follow each mark, so that judging a room only reads them."""

    def __init__(self, cards: list[Card], patterns: Sequence[Squares]) -> None:
        self.cards = cards
        self.marked: list[int] = []
        self.due: list[int] = []
        """Called, on a card, and not yet marked."""
        self.auto = False
        self.aim_at(patterns)

    def aim_at(self, patterns: Sequence[Squares]) -> None:
        """Count towards another prize."""
        self._patterns = patterns
        for card in self.cards:
            card.count(patterns)
        self.lacking = min(card.lacking for card in self.cards)

    def mark(self, number: int) -> None:
        self.due.remove(number)
        self.marked.append(number)
        for card in self.cards:
            if number in card.numbers:
                card.unmarked &= ~(1 << card.numbers.index(number))
                card.count(self._patterns)
                self.lacking = min(self.lacking, card.lacking)
