"""Chi-squared tests of the dice and shuffles that every game draws."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import permutations, product

from scipy import stats

from benchmarks.odds.run import Row, Run
from tapete_rules.core.chance import Chance
from tapete_rules.pieces.cards import SPANISH

FACES = range(1, 7)
SHOE = range(312)


def _statistic(seen: Iterable[Hashable], cells: Iterable[Hashable]) -> float:
    counts = Counter(seen)
    return float(stats.chisquare([counts[cell] for cell in cells]).statistic)


def _row(name: str, samples: int, statistic: float, freedom: int) -> Row:
    return (
        name,
        f"{samples:,}",
        f"{statistic:,.1f}",
        f"{freedom:,}",
        f"{stats.chi2.sf(statistic, freedom):.3f}",
    )


def equally_likely(name: str, seen: Iterable[Hashable], cells: Iterable[Hashable]) -> Row:
    seen, cells = list(seen), list(cells)
    return _row(name, len(seen), _statistic(seen, cells), len(cells) - 1)


def _places(chance: Chance, shuffles: int) -> Row:
    """A shuffle puts each card in exactly one place, which inflates Pearson's statistic by n / (n - 1)."""
    size = len(SPANISH)
    seen = (placed for _ in range(shuffles) for placed in enumerate(chance.take_many(list(SPANISH), size)))
    statistic = _statistic(seen, product(range(size), SPANISH)) * (size - 1) / size
    return _row("Each of 40 cards in each place of a shuffle", shuffles, statistic, (size - 1) ** 2)


def rows(run: Run) -> Iterator[Row]:
    yield "Test", "Samples", "Chi-squared", "Degrees of freedom", "p"
    chance, draws = Chance(f"{run.seed} uniformity".encode()), range(run.size)
    yield equally_likely("A die", (chance.die() for _ in draws), FACES)
    yield equally_likely(
        "Two dice, in order", ((chance.die(), chance.die()) for _ in draws), product(FACES, FACES)
    )
    yield equally_likely(
        "The 120 orders of five cards",
        (tuple(chance.take_many(list(range(5)), 5)) for _ in draws),
        permutations(range(5)),
    )
    yield _places(chance, max(1, run.size // 10))
    yield equally_likely(
        "The first of 312 cards, from seeds that count up",
        (Chance(f"{run.seed} {number}".encode()).take(list(SHOE)) for number in draws),
        SHOE,
    )
