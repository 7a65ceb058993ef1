"""Features from a claims table's own columns. What is not known is NaN."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from markets.claims import Claim, split_p_value

FEATURE_NAMES = ("z", "log_n", "r")
MAX_Z = 6.0


def feature_matrix(claims: Sequence[Claim]) -> NDArray[np.float64]:
    return np.array([[_z(claim), _log_n(claim), _correlation(claim)] for claim in claims])


def _z(claim: Claim) -> float:
    if not claim.p_value:
        return math.nan
    relation, p = split_p_value(claim.p_value)
    if relation == "<":
        p /= 2
    return min(MAX_Z, -NormalDist().inv_cdf(max(p, 1e-12) / 2))


def _log_n(claim: Claim) -> float:
    return math.log(claim.sample_size) if claim.sample_size else math.nan


def _correlation(claim: Claim) -> float:
    if claim.effect_size is None:
        return math.nan
    size, kind = abs(claim.effect_size), claim.effect_type.lower()
    if kind in ("d", "dz", "cohen's d", "hedges' g"):
        return size / math.hypot(size, 2)
    if size > 1:
        return math.nan
    if kind.startswith(("eta", "r-squared")):
        return math.sqrt(size)
    return size if kind in ("r", "partial r", "partial correlation", "beta (std)") else math.nan
