"""A mean, with its confidence interval."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from scipy import stats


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
    return Estimate(fmean(samples), float(stats.norm.ppf(0.975) * stats.sem(samples)))
