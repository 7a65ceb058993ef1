"""Paired Wilcoxon tests between two forecasters."""

from dataclasses import dataclass

import numpy as np

from markets.scoring.binary import absolute_errors
from markets.scoring.bootstrap import Floats, Interval, Labels, Numbers, group_numbers, mean_interval

MOST_PAIRS_FOR_EXACT_P = 50
_DECIMALS = 9


@dataclass(frozen=True)
class Comparison:
    n: int
    """Questions compared."""
    missing: int
    """Questions on which either made no forecast: left out, or with `empty_as_half`, counted as 0.5."""
    wins: int
    """Questions on which the first was closer."""
    losses: int
    ties: int
    difference: float | None = None
    """The first's mean error less the second's."""
    interval: Interval | None = None
    w: float | None = None
    z: float | None = None
    """From the smaller rank sum, so never above zero. Ties are corrected for; continuity is not."""
    p: float | None = None
    exact_p: float | None = None


def with_halves(forecasts: Numbers) -> Floats:
    """No forecast becomes 0.5, as in the pilot study."""
    return np.nan_to_num(np.asarray(forecasts, dtype=float), nan=0.5)


def compare(
    first: Numbers,
    second: Numbers,
    outcomes: Numbers,
    questions: Labels | None = None,
    papers: Labels | None = None,
    empty_as_half: bool = False,
    seed: int = 0,
) -> Comparison:
    """Test two forecasters' absolute errors. Cases with the same label in `questions` count once."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if a.ndim == b.ndim == 2 and not empty_as_half:
        # Over time, only the moments at which both had a forecast are compared.
        a, b = a + 0 * b, b + 0 * a
    differences = absolute_errors(a, outcomes) - absolute_errors(b, outcomes)
    if not empty_as_half:
        return compare_losses(differences, questions, papers, seed)
    filled = absolute_errors(with_halves(a), outcomes) - absolute_errors(with_halves(b), outcomes)
    return compare_losses(filled, questions, papers, seed, was_empty=np.isnan(differences))


def compare_losses(
    differences: Floats,
    questions: Labels | None = None,
    papers: Labels | None = None,
    seed: int = 0,
    was_empty: Numbers | None = None,
) -> Comparison:
    """The test on any loss: each case's for the first forecaster less that for the second, or NaN."""
    from scipy import stats

    question_of = group_numbers(range(len(differences)) if questions is None else questions)
    paper_of = question_of if papers is None else group_numbers(papers)
    cases = np.bincount(question_of, np.isfinite(differences))
    is_compared = cases > 0
    sums = np.bincount(question_of, np.nan_to_num(differences))
    # Unrounded, float error would hide the ties.
    means = np.round(sums[is_compared] / cases[is_compared], _DECIMALS)
    first_case = np.unique(question_of, return_index=True)[1]
    missing = ~is_compared if was_empty is None else np.bincount(question_of, was_empty) > 0
    wins, losses = int((means < 0).sum()), int((means > 0).sum())
    test = stats.wilcoxon(means, correction=False, method="asymptotic") if wins + losses else None
    return Comparison(
        n=len(means),
        missing=int(missing.sum()),
        wins=wins,
        losses=losses,
        ties=len(means) - wins - losses,
        difference=float(means.mean()) if len(means) else None,
        interval=mean_interval(means, paper_of[first_case][is_compared], seed),
        w=float(test.statistic) if test else None,
        z=float(test.zstatistic) if test else None,
        p=float(test.pvalue) if test else None,
        exact_p=_exact_p(means[means != 0], float(test.statistic)) if test else None,
    )


def _exact_p(differences: Floats, smaller_sum: float) -> float | None:
    """Over every assignment of signs. SciPy's exact method assumes that no ranks are tied."""
    from scipy import stats

    if len(differences) > MOST_PAIRS_FOR_EXACT_P:
        return None
    chances = np.ones(1)
    for doubled in np.rint(2 * stats.rankdata(np.abs(differences))).astype(int):
        gap = np.zeros(doubled)
        chances = (np.concatenate([chances, gap]) + np.concatenate([gap, chances])) / 2
    return min(1.0, 2 * float(chances[: round(2 * smaller_sum) + 1].sum()))
