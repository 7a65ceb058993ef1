"""A number line cut into bins, with an open bin at each end. No Django here."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import NormalDist

MAX_BINS = 1000
"""Between the lowest and the highest edge. The two open bins are extra."""
MAX_MAGNITUDE = 1e15


def show_number(value: float) -> str:
    """Without an exponent or trailing zeros, and with thousands set apart from five digits on."""
    decimals = max(0, 11 - math.floor(math.log10(abs(value)))) if value else 0
    text = f"{value + 0.0:{',' if abs(value) >= 10_000 else ''}.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def _round_within(value: float, step: float, digits: int) -> float:
    return round(value, digits - math.floor(math.log10(step))) + 0.0


def even_edges(low: float, high: float, count: int, is_log: bool) -> list[float]:
    """The edges of `count` bins that are equal on the scale, rounded so that people can read and type them."""
    if not low < high:
        raise ValueError("low must be less than high")
    if not 1 <= count <= MAX_BINS:
        raise ValueError(f"there must be between 1 and {MAX_BINS:,} bins")
    Bins([low, high], is_log).check()
    if is_log:
        exact = [low * (high / low) ** (index / count) for index in range(count + 1)]
    else:
        exact = [low + (high - low) * index / count for index in range(count + 1)]
        # An edge at zero can come out as 1e-17, which would be refused as too small.
        exact = [0.0 if abs(edge) < 1e-12 * (high - low) else edge for edge in exact]
    Bins(exact, is_log).check()
    digits = 1 if is_log else 3
    inner = [_round_within(edge, edge - below, digits) for below, edge in pairwise(exact[:-1])]
    return [low, *inner, high]


@dataclass(frozen=True)
class Bins:
    """Bin 0 is everything below the first edge. Bin i runs from edge i - 1 up to, but not including, edge i."""

    edges: Sequence[float]
    is_log: bool = False

    def check(self) -> None:
        if not 2 <= len(self.edges) <= MAX_BINS + 1:
            raise ValueError(f"there must be between 2 and {MAX_BINS + 1:,} edges")
        if any(edge and not 1 / MAX_MAGNITUDE < abs(edge) < MAX_MAGNITUDE for edge in self.edges):
            raise ValueError("an edge is too large or too small; choose another unit")
        if any(upper - lower <= 1e-9 * abs(upper) for lower, upper in pairwise(self.edges)):
            raise ValueError("each edge must be clearly larger than the one before")
        if self.is_log and self.edges[0] <= 0:
            raise ValueError("a log scale must start above zero")

    @property
    def count(self) -> int:
        return len(self.edges) + 1

    def index_of(self, value: float) -> int:
        return bisect_right(self.edges, value)

    def ends(self, first: int, last: int) -> tuple[float | None, float | None]:
        """Where a run of bins starts and stops; None at an open end."""
        return self.edges[first - 1] if first else None, self.edges[last] if last < len(self.edges) else None

    def between(self, low: float | None, high: float | None) -> tuple[int, int]:
        """The first and last bin of the range from one edge up to another; None is an open end."""
        for end in (low, high):
            if end is not None and end not in self.edges:
                nearest = min(self.edges, key=lambda edge: abs(edge - (end or 0)))
                raise ValueError(f"{end:.12g} is not the edge of a bin; the nearest is {nearest:.12g}")
        first = 0 if low is None else self.index_of(low)
        last = len(self.edges) if high is None else self.index_of(high) - 1
        if first > last:
            raise ValueError("low must be less than high")
        return first, last

    def quantile(self, prices: Sequence[float], level: float) -> float:
        """Spread evenly on the scale within each bin. In an open bin it is that bin's only edge."""
        below = list(accumulate(prices))
        index = min(bisect_right(below, level), len(prices) - 1)
        low, high = self.ends(index, index)
        if low is None or high is None:
            return self.edges[0 if low is None else -1]
        part = (level - below[index - 1]) / prices[index]
        value = low * (high / low) ** part if self.is_log else low + (high - low) * part
        return _round_within(value, high - low, 1)

    def bell(self, low: float, high: float, coverage: float) -> list[float]:
        """Each bin's chance under the curve, normal on the scale, whose central `coverage` is low to high."""
        if not low < high or (self.is_log and low <= 0):
            raise ValueError("must rise from its first number to its second, above zero on a log scale")
        on_scale = math.log if self.is_log else float
        spread = (on_scale(high) - on_scale(low)) / 2 / NormalDist().inv_cdf((1 + coverage) / 2)
        curve = NormalDist((on_scale(high) + on_scale(low)) / 2, spread)
        below = [0.0, *(curve.cdf(on_scale(edge)) for edge in self.edges), 1.0]
        return [upper - lower for lower, upper in pairwise(below)]
