"""Scoring forecasts. No Django here.

A forecast is a probability of yes, and None or NaN is no forecast. An outcome is 1 or 0.
"""

from markets.scoring.binary import (
    Scores,
    accuracy,
    auc,
    baselines,
    brier,
    log_score,
    mean_absolute_error,
    score,
)
from markets.scoring.bootstrap import Interval, mean_interval
from markets.scoring.comparison import Comparison, compare
from markets.scoring.reliability import ReliabilityBin, reliability_bins

__all__ = [
    "Comparison",
    "Interval",
    "ReliabilityBin",
    "Scores",
    "accuracy",
    "auc",
    "baselines",
    "brier",
    "compare",
    "log_score",
    "mean_absolute_error",
    "mean_interval",
    "reliability_bins",
    "score",
]
