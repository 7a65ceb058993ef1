"""How often the calibration test passes forecasts whose true spread is known."""

import numpy as np

from markets.scoring.calibration import calibrate
from markets.scoring.distributions import Assessment

_EDGES = np.array([-np.inf, *np.linspace(-4, 4, 41), np.inf])


def share_consistent(forecasts: int, spread: float, runs: int, seed: int = 0) -> float:
    """True values are normal. Each forecast is a binned normal with the right mean and `spread` times the SD."""
    from scipy.special import ndtr

    random = np.random.RandomState(seed)
    passed = 0
    for _ in range(runs):
        means = random.uniform(-1, 1, forecasts)
        winners = np.searchsorted(_EDGES, random.normal(means)) - 1
        below, above = (ndtr((_EDGES[winners + side] - means) / spread) for side in (0, 1))
        assessments = list(map(Assessment, below.tolist(), (above - below).tolist()))
        passed += calibrate(assessments, seed=random.randint(2**31)).is_consistent
    return passed / runs
