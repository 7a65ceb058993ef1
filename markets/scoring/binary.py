"""Scores for yes/no forecasts.

Forecasts come one a case, or as a row a case with a column for each of several equally spaced moments. A
case's score is then its mean over the moments at which it had a forecast.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from markets.scoring.bootstrap import (
    RESAMPLES,
    Floats,
    Interval,
    Labels,
    Numbers,
    intervals,
    ratio,
    weighted_mean,
)

BINS = 10
LEAST_PROBABILITY = 1e-6
"""The log score takes a smaller probability as this, so that one certain miss leaves it finite."""

_Rule = Callable[[Floats, Floats], Floats]


def is_correct(forecast: Floats | float, outcome: Floats | float) -> Floats:
    """1 or 0. A forecast of exactly .5 is on neither side, so it is never correct."""
    return np.asarray(outcome * (forecast > 0.5) + (1 - outcome) * (forecast < 0.5), dtype=float)


def surprise(probability: Floats) -> Floats:
    return -np.log(np.maximum(probability, LEAST_PROBABILITY))


def mean_of_rows(values: Floats) -> Floats:
    """Leaving out NaN; NaN for a row that has nothing else."""
    return ratio(np.nansum(values, axis=1), np.isfinite(values).sum(axis=1))


def bin_of(forecasts: Floats, bins: int = BINS) -> Floats:
    """Equal bins from 0 to 1, each holding its lower edge."""
    return np.minimum(np.floor(np.round(forecasts * bins, 9)), bins - 1)


_RULES: dict[str, _Rule] = {
    "mae": lambda p, y: np.abs(p - y),
    "brier": lambda p, y: (p - y) ** 2,
    "accuracy": is_correct,
    "log_score": lambda p, y: y * surprise(p) + (1 - y) * surprise(1 - p),
    "sharpness": lambda p, y: np.abs(p - 0.5),
}


@dataclass(frozen=True)
class Scores:
    """One forecaster's scores over the `n` cases that it forecast. None is undefined."""

    n: int
    correct: float
    coverage: float | None
    mae: float | None
    accuracy: float | None
    brier: float | None
    reliability: float | None
    resolution: float | None
    uncertainty: float | None
    within_bins: float | None
    """What binning leaves over: brier = reliability − resolution + uncertainty + within_bins."""
    log_score: float | None
    auc: float | None
    sharpness: float | None
    intervals: dict[str, Interval]


class _Cases:
    """Each case's part in every score, so that a resample is only another row of weights."""

    def __init__(self, forecasts: Numbers, outcomes: Numbers) -> None:
        self.outcomes = np.asarray(outcomes, dtype=float)
        given = np.asarray(forecasts, dtype=float)
        self.forecasts = given if given.ndim == 2 else given[:, None]
        if len(self.forecasts) != len(self.outcomes):
            raise ValueError("There must be one outcome for each forecast.")
        self.is_made = np.isfinite(self.forecasts)

    def over_time(self, values: Floats) -> Floats:
        return mean_of_rows(np.where(self.is_made, values, np.nan))

    def each(self, rule: str) -> Floats:
        return self.over_time(_RULES[rule](self.forecasts, self.outcomes[:, None]))

    def auc(self, weights: Floats) -> Floats:
        """Mann and Whitney's statistic with weights, which SciPy's lacks. Ties count half."""
        mean = np.round(self.over_time(self.forecasts), 12)
        order = np.argsort(mean)[: np.isfinite(mean).sum()]
        if not len(order):
            return np.full(len(weights), np.nan)
        starts = np.unique(mean[order], return_index=True)[1]
        ranked, outcomes = weights[:, order], self.outcomes[order]
        yes = np.add.reduceat(ranked * outcomes, starts, axis=1)
        no = np.add.reduceat(ranked * (1 - outcomes), starts, axis=1)
        return ratio((yes * (no.cumsum(axis=1) - no / 2)).sum(axis=1), yes.sum(axis=1) * no.sum(axis=1))

    def statistics(self) -> Callable[[Floats], dict[str, Floats]]:
        each = {rule: self.each(rule) for rule in _RULES} | {"coverage": self.is_made.mean(axis=1)}
        inside = [bin_of(self.forecasts) == number for number in range(BINS)]
        shares = np.nan_to_num(np.column_stack([self.over_time(mask) for mask in inside]))
        sums = np.nan_to_num(np.column_stack([self.over_time(mask * self.forecasts) for mask in inside]))

        def at(weights: Floats) -> dict[str, Floats]:
            found = {name: weighted_mean(weights, values) for name, values in each.items()}
            sizes, said, seen = weights @ shares, weights @ sums, weights @ (shares * self.outcomes[:, None])
            total = sizes.sum(axis=1)
            rate = ratio(seen.sum(axis=1), total)
            return found | {
                "reliability": ratio(np.nansum(ratio((said - seen) ** 2, sizes), axis=1), total),
                "resolution": ratio(
                    np.nansum(ratio((seen - rate[:, None] * sizes) ** 2, sizes), axis=1), total
                ),
                "uncertainty": rate * (1 - rate),
                "auc": self.auc(weights),
            }

        return at


def _one_row(count: int, weights: Numbers | None) -> Floats:
    return np.ones((1, count)) if weights is None else np.asarray(weights, dtype=float)[None, :]


def defined(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _mean(rule: str, forecasts: Numbers, outcomes: Numbers, weights: Numbers | None) -> float:
    return float(weighted_mean(_one_row(len(outcomes), weights), _Cases(forecasts, outcomes).each(rule))[0])


def mean_absolute_error(forecasts: Numbers, outcomes: Numbers, weights: Numbers | None = None) -> float:
    """Like the four below, NaN if it is undefined."""
    return _mean("mae", forecasts, outcomes, weights)


def brier(forecasts: Numbers, outcomes: Numbers, weights: Numbers | None = None) -> float:
    return _mean("brier", forecasts, outcomes, weights)


def accuracy(forecasts: Numbers, outcomes: Numbers, weights: Numbers | None = None) -> float:
    return _mean("accuracy", forecasts, outcomes, weights)


def log_score(forecasts: Numbers, outcomes: Numbers, weights: Numbers | None = None) -> float:
    """The mean of −ln(the probability given to what happened). Lower is better; a coin scores .693."""
    return _mean("log_score", forecasts, outcomes, weights)


def auc(forecasts: Numbers, outcomes: Numbers, weights: Numbers | None = None) -> float:
    return float(_Cases(forecasts, outcomes).auc(_one_row(len(outcomes), weights))[0])


def absolute_errors(forecasts: Numbers, outcomes: Numbers) -> Floats:
    """One a case; NaN where there was no forecast."""
    return _Cases(forecasts, outcomes).each("mae")


def squared_errors(forecasts: Numbers, outcomes: Numbers) -> Floats:
    return _Cases(forecasts, outcomes).each("brier")


def score(
    forecasts: Numbers,
    outcomes: Numbers,
    papers: Labels | None = None,
    weights: Numbers | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Scores:
    """Every score, with its interval. Without `papers`, each case is a paper of its own."""
    cases = _Cases(forecasts, outcomes)
    statistics, own = cases.statistics(), _one_row(len(outcomes), weights)
    found = {name: float(values[0]) for name, values in statistics(own).items()}
    found["within_bins"] = found["brier"] - found["reliability"] + found["resolution"] - found["uncertainty"]
    groups = range(len(outcomes)) if papers is None else papers
    return Scores(
        n=int(cases.is_made.any(axis=1).sum()),
        correct=float(np.nansum(cases.each("accuracy"))),
        intervals=intervals(lambda drawn: statistics(drawn * own), groups, seed, resamples),
        **{name: defined(value) for name, value in found.items()},
    )


def baselines(outcomes: Numbers) -> dict[str, Floats]:
    """A coin, and the share of these same outcomes that were yes, which only hindsight could know."""
    rate = float(np.mean(outcomes)) if len(outcomes) else 0.5
    return {"coin": np.full(len(outcomes), 0.5), "base_rate": np.full(len(outcomes), rate)}
