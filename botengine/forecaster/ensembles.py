"""Several probabilities into one."""

import math
import statistics
from collections.abc import Callable, Sequence


def geometric_mean(probabilities: Sequence[float]) -> float:
    return math.prod(p ** (1 / len(probabilities)) for p in probabilities)


def trimmed_mean(probabilities: Sequence[float]) -> float:
    """The forecast farthest from the median has half its weight; the others share that half equally.

    Where several are equally far, the result is the mean over each choice, so their order does not matter.
    """
    count = len(probabilities)
    if count == 1:
        return probabilities[0]
    median = statistics.median(probabilities)
    distances = [round(abs(p - median), 12) for p in probabilities]
    farthest = statistics.fmean(
        p for p, d in zip(probabilities, distances, strict=True) if d == max(distances)
    )
    others = (sum(probabilities) - farthest) / (count - 1)
    weight = 0.5 / count
    return weight * farthest + (1 - weight) * others


FORMULAS: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": statistics.fmean,
    "median": statistics.median,
    "geometric_mean": geometric_mean,
    "trimmed_mean": trimmed_mean,
}
BY_MODEL = "model"
"""One more call, which reads all the reasonings."""
ENSEMBLES = (*FORMULAS, BY_MODEL)
