"""One forecast of a number or a category, set against what happened."""

from typing import NamedTuple

import numpy as np

from markets.scoring.binary import surprise
from markets.scoring.bootstrap import Floats, Numbers

CENTRAL_50 = (0.25, 0.75)
CENTRAL_95 = (0.025, 0.975)


class Assessment(NamedTuple):
    below: float
    """The probability given to the bins before the winning one."""
    within: float
    """The probability given to the winning bin."""
    log_score: float | None = None
    crps: float | None = None
    sharpness: float | None = None
    """For a number, the width of the central 50% interval. For categories, the favourite's probability."""
    width_95: float | None = None
    inside_50: bool | None = None
    """Known for quantiles. Otherwise the randomised percentile decides."""
    inside_95: bool | None = None


def quantiles_of_bins(edges: Numbers, probabilities: Numbers, levels: Numbers) -> Floats:
    """Probability is spread evenly within a bin; that of an open-ended bin sits at its closed end."""
    ends = np.asarray(edges, dtype=float)
    finite = ends[np.isfinite(ends)]
    return np.interp(levels, np.append(0, np.cumsum(probabilities)), ends.clip(finite[0], finite[-1]))


def _ends(chances: Floats, edges: Numbers | None) -> Floats:
    return np.linspace(0, 1, chances.shape[-1] + 1) if edges is None else np.asarray(edges, dtype=float)


def log_loss(chances: Floats, winner: int) -> Floats:
    """Like the two below, for one forecast or for a row of probabilities at each of several moments."""
    return surprise(chances[..., winner])


def category_brier(chances: Floats, winner: int) -> Floats:
    """Summed over the categories, so from 0 to 2."""
    return ((chances - (np.arange(chances.shape[-1]) == winner)) ** 2).sum(axis=-1)


def crps(chances: Floats, winner: int, edges: Numbers | None = None) -> Floats:
    """By the trapezoid rule at the edges, which needs only the winning bin and is a proper score."""
    widths = np.nan_to_num(np.diff(_ends(chances, edges)), posinf=0)
    gaps = chances.cumsum(axis=-1)[..., :-1] - (np.arange(chances.shape[-1] - 1) >= winner)
    return gaps**2 @ (widths[:-1] + widths[1:]) / 2


def assess_bins(probabilities: Numbers, winner: int, edges: Numbers | None = None) -> Assessment:
    """`edges` has one more entry than there are bins, and its ends may be infinite.

    Without it the bins are laid evenly from 0 to 1, so that widths and CRPS are shares of the question's
    range and can be pooled over questions with different units.
    """
    chances = np.asarray(probabilities, dtype=float)
    levels = [*CENTRAL_50, *CENTRAL_95]
    low_50, high_50, low_95, high_95 = quantiles_of_bins(_ends(chances, edges), chances, levels)
    return Assessment(
        below=float(chances[:winner].sum()),
        within=float(chances[winner]),
        log_score=float(log_loss(chances, winner)),
        crps=float(crps(chances, winner, edges)),
        sharpness=float(high_50 - low_50),
        width_95=float(high_95 - low_95),
    )


def assess_categories(probabilities: Numbers, winner: int) -> Assessment:
    """Categories have no order of their own, so they are ranked from the likeliest; ties form one bin."""
    chances = np.asarray(probabilities, dtype=float)
    rounded = chances.round(12)
    return Assessment(
        below=float(chances[rounded > rounded[winner]].sum()),
        within=float(chances[rounded == rounded[winner]].sum()),
        log_score=float(log_loss(chances, winner)),
        sharpness=float(chances.max()),
    )


def assess_quantiles(levels: Numbers, values: Numbers, truth: float) -> Assessment:
    """Both in rising order. An interval includes its ends.

    CRPS is taken as twice the mean pinball loss, the forecast hubs' weighted interval score. There is no log
    score: quantiles say nothing of the density in the tails.
    """
    at, cuts = np.asarray(levels, dtype=float), np.asarray(values, dtype=float)
    below, above = at[cuts < truth].max(initial=0), at[cuts > truth].min(initial=1)

    def central(ends: tuple[float, float]) -> tuple[float | None, bool | None]:
        if at[0] > ends[0] or at[-1] < ends[1]:
            return None, None
        low, high = np.interp(ends, at, cuts)
        return float(high - low), bool(low <= truth <= high)

    (width_50, inside_50), (width_95, inside_95) = central(CENTRAL_50), central(CENTRAL_95)
    return Assessment(
        below=float(below),
        within=float(above - below),
        crps=float(2 * np.mean(((truth < cuts) - at) * (cuts - truth))),
        sharpness=width_50,
        width_95=width_95,
        inside_50=inside_50,
        inside_95=inside_95,
    )
