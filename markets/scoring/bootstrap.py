"""95% percentile intervals that resample whole papers, because a paper's claims stand or fall together."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
_CELLS_AT_ONCE = 1_000_000

Floats = NDArray[np.float64]
Numbers = Sequence[Any] | NDArray[Any]
Labels = Sequence[Hashable] | NDArray[Any]
Statistics = Callable[[Floats], dict[str, Floats]]
"""Given a row of weights for each resample, with a weight for each case: each statistic for each row."""


class Interval(NamedTuple):
    low: float
    high: float


def group_numbers(labels: Labels) -> NDArray[np.int64]:
    """Equal labels get equal numbers, counting from 0 in order of appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.int64)


def ratio(top: Floats, bottom: Floats) -> Floats:
    """NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def weighted_mean(weights: Floats, values: Floats) -> Floats:
    """For each row of weights, the mean of the values that are not NaN."""
    return ratio(weights @ np.nan_to_num(values), weights @ np.isfinite(values).astype(float))


def intervals(
    statistics: Statistics, papers: Labels, seed: int = 0, resamples: int = RESAMPLES
) -> dict[str, Interval]:
    """Resamples in which a statistic is undefined are left out of its interval. One paper gives none."""
    paper_of = group_numbers(papers)
    count = len(set(paper_of.tolist()))
    if count < 2 or not resamples:
        return {}
    # NumPy never changes RandomState's stream, so an archive's intervals come out the same in later years.
    random = np.random.RandomState(seed)
    at_once = max(1, _CELLS_AT_ONCE // len(paper_of))
    batches = []
    for done in range(0, resamples, at_once):
        rows = min(at_once, resamples - done)
        drawn = random.randint(count, size=(rows, count), dtype=np.int64) + count * np.arange(rows)[:, None]
        times_drawn = np.bincount(drawn.ravel(), minlength=rows * count).reshape(rows, count)
        batches.append(statistics(times_drawn[:, paper_of].astype(float)))
    found = {}
    for name in batches[0]:
        values = np.concatenate([batch[name] for batch in batches])
        if len(defined := values[np.isfinite(values)]):
            found[name] = Interval(*np.percentile(defined, [2.5, 97.5]).tolist())
    return found


def mean_interval(values: Numbers, papers: Labels | None = None, seed: int = 0) -> Interval | None:
    """For the mean of one value a case, such as the difference of two squared errors. NaN is left out."""
    numbers = np.asarray(values, dtype=float)
    groups = range(len(numbers)) if papers is None else papers
    return intervals(lambda weights: {"mean": weighted_mean(weights, numbers)}, groups, seed).get("mean")
