"""What the two designs of bot have in common."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from botengine.population.cases import Floats, Integers
from markets.engine.sizing import LIQUIDITY_PER_SHARE_OF_CASH

# Training markets are the default event's, in which the bots have as much money as the people.
LIQUIDITY = LIQUIDITY_PER_SHARE_OF_CASH


class Purse(NamedTuple):
    """An equal part of the bots' money in one market, with which one bot buys one side."""

    bot: int
    side: int
    opinion: float
    """For its side; the design's `stake` says on what scale."""
    price_weight: float


class Bots(Protocol):
    def equilibrium(self, features: Floats) -> Floats:
        """For each row, the price at which the bots stop trading; NaN if none would trade."""

    def purses(self, features: Floats, most: int) -> list[Purse]:
        """Who gets money in the market on one claim."""

    def genes(self) -> dict[str, Any]: ...


def sigmoid(log_odds: Any) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def clearing_price(demand: Callable[[Floats], Floats], markets: int) -> Floats:
    """Where the net shares of yes that the bots want, per unit of their money, meet the market maker's supply."""
    low, high = np.zeros(markets), np.ones(markets)
    for _ in range(12):
        price = (low + high) / 2
        rises = demand(price) > LIQUIDITY * np.log(price / (1 - price))
        low, high = np.where(rises, price, low), np.where(rises, high, price)
    return (low + high) / 2


def spread_evenly(order: Integers, weights: Floats, count: int) -> Integers:
    """`count` of the bots in `order`, at equal steps of their cumulative weight: a sample without luck."""
    reached = np.cumsum(weights[order])
    return order[np.searchsorted(reached, (np.arange(count) + 0.5) / count * reached[-1])]


def fit_logistic(features: Floats, outcomes: Floats, weights: Floats, shrinkage: float) -> Floats:
    """The intercept and slopes of a ridge logistic regression, by Newton's method."""
    inputs = np.column_stack([np.ones(len(features)), features])
    ridge, found = shrinkage * np.eye(inputs.shape[1]), np.zeros(inputs.shape[1])
    for _ in range(4):
        p = sigmoid(inputs @ found)
        gradient = (weights * (outcomes - p)) @ inputs - ridge @ found
        found += np.linalg.solve((inputs.T * (weights * p * (1 - p))) @ inputs + ridge, gradient)
    return found


def checked_genes(genes: dict[str, Any], features: int, shapes: dict[str, int]) -> dict[str, Floats]:
    """A file's genes as arrays. `shapes` says which have one value a bot (1) and which one a feature (2)."""
    arrays = {name: np.array(genes[name], dtype=float) for name in shapes}
    count = len(genes["price_weight"])
    for name, array in arrays.items():
        if not count or array.shape != (count, features)[: shapes[name]] or not (np.abs(array) < 1e9).all():
            raise ValueError(name)
    return arrays
