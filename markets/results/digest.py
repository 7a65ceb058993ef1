"""All that the results need from a market's trades, in one pass. No Django here."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from markets.engine.contracts import Contract, outcomes_in
from markets.engine.lmsr import Book
from markets.scoring.bootstrap import Floats

DIGEST_VERSION = 1
MOMENTS = 100
MOST_MARKS = 250
MOST_LINE_POINTS = 400


class Step(NamedTuple):
    """The fields of a trade that a digest reads."""

    tick: int
    wallet_id: int
    by_bot: bool
    contract: Contract
    shares: int
    level: float


class Point(IntEnum):
    PERSON = 0
    BOT = 1
    LINE = 2


class Activity(NamedTuple):
    trades: int = 0
    bought: int = 0
    sold: int = 0
    towards_belief: int = 0
    """Trades that set off from the price in the direction of the trader's stated probability."""


class Digest(NamedTuple):
    prices: Floats
    """Each outcome's price at the end of each hundredth of the trading time; NaN until the first trade."""
    path: Floats
    """Rows of tick, level and Point, thinned for a figure."""
    activity: dict[int, Activity]
    """By wallet id."""


def digest_trades(
    book: Book,
    ticks: int,
    trades: Iterable[tuple[int, int, bool, str, int, float]],
    beliefs: Mapping[int, float],
) -> Digest:
    """`book` is at its opening, `trades` are Steps in order, and `beliefs` are by wallet id."""
    prices = np.full((MOMENTS, len(book.prices)), np.nan)
    ends = [ticks * (moment + 1) // MOMENTS for moment in range(MOMENTS - 1)] + [float("inf")]
    counts: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    unpriced: Counter[Contract] = Counter()
    points = array("d")
    opening = before = book.level
    moment = 0

    def note_prices() -> None:
        sold = book.shares.copy()
        for contract, shares in unpriced.items():
            sold[outcomes_in(contract)] += shares
        unpriced.clear()
        book.move_to(sold)
        prices[moment:] = book.prices

    for tick, wallet_id, by_bot, contract, shares, level in trades:
        if tick > ends[moment] and unpriced:
            note_prices()
        while tick > ends[moment]:
            moment += 1
        unpriced[contract] += shares
        points.extend((tick, level, by_bot))
        own = counts[wallet_id]
        own[0] += 1
        own[1 if shares > 0 else 2] += abs(shares)
        if wallet_id in beliefs:
            own[3] += (level - before) * round(beliefs[wallet_id] - before, 9) > 0
        before = level
    if unpriced:
        note_prices()
    path = _thinned(np.frombuffer(points).reshape(-1, 3), opening, ticks)
    return Digest(prices, path, {wallet_id: Activity(*own) for wallet_id, own in counts.items()})


def _thinned(points: Floats, opening: float, ticks: int) -> Floats:
    marks = [points[points[:, 2] == kind] for kind in (Point.PERSON, Point.BOT)]
    stretches = points[:, 0] // (ticks // MOST_LINE_POINTS + 1)
    line = np.vstack([[0, opening, 0], points[np.diff(stretches, append=np.inf) > 0]])
    line[:, 2] = Point.LINE
    return np.vstack([line, *(each[:: max(1, -(-len(each) // MOST_MARKS))] for each in marks)])
