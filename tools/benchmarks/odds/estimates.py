"""The statistics behind the tables."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

_Z_95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    mean: float
    margin: float
    """Half the width of the 95% confidence interval."""

    @property
    def low(self) -> float:
        return self.mean - self.margin

    @property
    def high(self) -> float:
        return self.mean + self.margin


def estimate(samples: Sequence[float]) -> Estimate:
    """The samples must be independent: give one a match, as the seats of a match share its chance."""
    return Estimate(fmean(samples), _Z_95 * stdev(samples) / math.sqrt(len(samples)))


def chi_squared(counts: Sequence[int]) -> float:
    """Pearson's statistic, for cells that should be equally likely."""
    expected = fmean(counts)
    return sum((count - expected) ** 2 for count in counts) / expected


def p_value(statistic: float, freedom: int) -> float:
    """The chance of so high a statistic from a fair source, by the incomplete gamma function's series."""
    if statistic == 0:
        return 1.0
    shape, x = freedom / 2, statistic / 2
    powers = (shape + term for term in range(int(x + 10 * math.sqrt(x)) + 50))
    below = math.fsum(math.exp(power * math.log(x) - x - math.lgamma(power + 1)) for power in powers)
    return max(0.0, 1 - below)
