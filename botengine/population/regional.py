"""The default bots: each is an expert on a region of the features, and stakes by Kelly's rule."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from botengine.population.cases import Floats
from botengine.population.design import Purse, checked_genes, clearing_price, sigmoid, spread_evenly

# A bot's money is in two purses, one a side. This multiple makes up for that and for its trust in the price,
# so that the bots weigh on a price about as much as Kelly bettors with all their money would.
BOLDNESS = 3.0
MAX_PRICE_WEIGHT = 0.4
_SHAPES = {"centre": 2, "narrowness": 2, "slopes": 2, "intercept": 1, "price_weight": 1}


def stake(opinion: float, price_weight: float, price: float) -> float:
    """The part of a purse that its bot wants spent, at its side's price.

    Its belief moves towards the price, but by less than the price moves. So it always wants less of what
    has become dearer, and pushing the price cannot make it chase.
    """
    belief = opinion + price_weight * (price - opinion)
    return BOLDNESS * (belief - price) / (1 - price)


def reach(features: Floats, centre: Floats, narrowness: Floats) -> Floats:
    """(claims, bots): 1 at a region's centre, falling away with distance. Missing features add none."""
    known, values, sharp = np.isfinite(features).astype(float), np.nan_to_num(features), narrowness**2
    squared = values**2 @ sharp.T - 2 * values @ (sharp * centre).T + known @ (sharp * centre**2).T
    return np.exp(-np.minimum(squared / 2, 50))


def price_of(money: Floats, opinions: Floats, price_weight: Floats) -> Floats:
    """The equilibrium of each row's market, given each bot's money there and its probability of yes."""
    force = money * (1 - price_weight) * BOLDNESS / 2 / np.maximum(money.sum(axis=1, keepdims=True), 1e-300)
    pull, total = (force * opinions).sum(axis=1), force.sum(axis=1)
    return clearing_price(lambda price: (pull - total * price) / (price * (1 - price)), len(money))


@dataclass(frozen=True)
class RegionalBots:
    """A row for each bot."""

    centre: Floats
    narrowness: Floats
    """1 / radius; zero where the region has no bound."""
    slopes: Floats
    intercept: Floats
    price_weight: Floats

    def opinions(self, features: Floats) -> Floats:
        """(claims, bots): the probability of yes, before seeing a price. Missing features push neither way."""
        return sigmoid(self.intercept + np.nan_to_num(features) @ self.slopes.T)

    def equilibrium(self, features: Floats) -> Floats:
        money = reach(features, self.centre, self.narrowness)
        return price_of(money, self.opinions(features), self.price_weight)

    def purses(self, features: Floats, most: int) -> list[Purse]:
        """Money goes to bots as their regions hold the claim."""
        opinions = self.opinions(features[None])[0]
        money = reach(features[None], self.centre, self.narrowness)[0]
        return [
            Purse(bot, side, round(float(opinion), 6), float(self.price_weight[bot]))
            for bot in spread_evenly(np.argsort(opinions, kind="stable"), money, most // 2).tolist()
            for side, opinion in enumerate([1 - opinions[bot], opinions[bot]])
        ]

    def genes(self) -> dict[str, Any]:
        return {name: values.round(5).tolist() for name, values in vars(self).items()}

    @classmethod
    def from_genes(cls, genes: dict[str, Any], features: int) -> "RegionalBots":
        bots = cls(**checked_genes(genes, features, _SHAPES))
        if not ((bots.price_weight >= 0) & (bots.price_weight <= MAX_PRICE_WEIGHT)).all():
            raise ValueError("price_weight")
        return bots
