"""The reliability diagram's points, and the envelope that calibrated forecasts would stay in."""

from typing import NamedTuple

import numpy as np

from markets.scoring.binary import BINS, bin_of
from markets.scoring.bootstrap import Numbers


class ReliabilityBin(NamedTuple):
    n: int
    forecast: float
    """The mean forecast."""
    observed: float
    """The share of outcomes that were yes."""
    low: float
    high: float

    @property
    def is_consistent(self) -> bool:
        return self.low <= self.observed <= self.high


def reliability_bins(forecasts: Numbers, outcomes: Numbers, bins: int = BINS) -> list[ReliabilityBin]:
    """The bins that hold a forecast.

    Independent, calibrated forecasts stay between `low` and `high` in all of them at once at least 95% of
    the time: each bin has binomial limits, at Šidák's level.
    """
    from scipy import stats

    said, seen = np.asarray(forecasts, dtype=float), np.asarray(outcomes, dtype=float)
    numbers = bin_of(said, bins)
    groups = [inside for number in range(bins) if (inside := numbers == number).any()]
    if not groups:
        return []
    sizes = np.array([inside.sum() for inside in groups])
    means = np.array([said[inside].mean() for inside in groups])
    observed = np.array([seen[inside].sum() for inside in groups]) / sizes
    low, high = stats.binom.interval(0.95 ** (1 / len(groups)), sizes, means)
    columns = (sizes, means, observed, low / sizes, high / sizes)
    return [ReliabilityBin(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
