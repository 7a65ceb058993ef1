"""The percentile plot, and a simultaneous envelope that makes it a test."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from markets.scoring.bootstrap import Floats
from markets.scoring.distributions import CENTRAL_50, CENTRAL_95, Assessment

PERCENTILES = np.arange(1, 100) / 100
LEAST_COVERAGE = 0.96
"""A point above the promised 95%, so that a simulation can confirm the promise despite its own error."""
_HALVINGS = 16

Counts = NDArray[np.int64]


class Envelope(NamedTuple):
    """The fewest and the most true values that may fall below each of PERCENTILES."""

    low: Counts
    high: Counts
    coverage: float
    """The exact chance that independent, calibrated forecasts stay inside at all of them."""


def _chance_of_staying_inside(n: int, low: Counts, high: Counts) -> float:
    """Uniform points are a Poisson process given its total, and such a process's steps are independent."""
    from scipy import stats

    floors, ceilings = [0, *low.tolist(), n], [0, *high.tolist(), n]
    rate = n / (len(PERCENTILES) + 1)
    longest = max(top - bottom for bottom, top in zip(floors, ceilings[1:], strict=False))
    step = stats.poisson.pmf(np.arange(longest + 1), rate)
    chances = np.ones(1)
    for before, floor, ceiling in zip(floors, floors[1:], ceilings[1:], strict=False):
        chances = np.convolve(chances, step)[floor - before : ceiling - before + 1]
    return float(chances[0] / stats.poisson.pmf(n, n))


@lru_cache(maxsize=256)
def envelope(n: int) -> Envelope:
    """Binomial limits with one level at every percentile: the tightest that keep LEAST_COVERAGE overall."""
    from scipy import stats

    def at_level(level: float) -> Envelope:
        low = stats.binom.ppf(level / 2, n, PERCENTILES).astype(np.int64)
        high = n - low[::-1]
        return Envelope(low, high, _chance_of_staying_inside(n, low, high))

    # Bonferroni's level is always safe, and the pointwise level is the most that could be.
    safe, unsafe = (1 - LEAST_COVERAGE) / len(PERCENTILES), 1 - LEAST_COVERAGE
    for _ in range(_HALVINGS):
        middle = (safe * unsafe) ** 0.5
        safe, unsafe = (middle, unsafe) if at_level(middle).coverage >= LEAST_COVERAGE else (safe, middle)
    return at_level(safe)


@dataclass(frozen=True)
class Calibration:
    percentiles: Floats
    """Where each true value fell in its forecast."""
    is_inside_50: NDArray[np.bool_]
    is_inside_95: NDArray[np.bool_]

    @property
    def n(self) -> int:
        return len(self.percentiles)

    @property
    def counts_below(self) -> Counts:
        return np.searchsorted(np.sort(self.percentiles), PERCENTILES)

    @property
    def is_consistent(self) -> bool:
        limits, counts = envelope(self.n), self.counts_below
        return bool(((limits.low <= counts) & (counts <= limits.high)).all())


def calibrate(assessments: Sequence[Assessment], seed: int = 0, is_ranked: bool = False) -> Calibration:
    """Each percentile is drawn evenly within its winning bin, so a calibrated forecast's is uniform.

    With `is_ranked` (categories), an interval is the likeliest 50% or 95%, not the central.
    """
    draws = np.random.RandomState(seed).random_sample(len(assessments))
    percentiles = np.array([each.below for each in assessments]) + draws * [
        each.within for each in assessments
    ]

    def inside(known: list[bool | None], ends: tuple[float, float]) -> NDArray[np.bool_]:
        low, high = (0, ends[1] - ends[0]) if is_ranked else ends
        drawn = (low <= percentiles) & (percentiles <= high)
        return np.array([b if a is None else a for a, b in zip(known, drawn, strict=True)], dtype=bool)

    return Calibration(
        percentiles,
        inside([each.inside_50 for each in assessments], CENTRAL_50),
        inside([each.inside_95 for each in assessments], CENTRAL_95),
    )
