"""The published design (arXiv 2101.01787, 2201.06924), kept as a baseline.

Five bots sit on each training claim and buy only that claim's outcome, with all their cash, inside an ellipsoid.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from botengine.population.cases import Cases, Floats, Integers
from botengine.population.design import Purse, checked_genes, clearing_price, sigmoid, spread_evenly
from studies.errors import Refused

BOTS_PER_CLAIM = 5
SURVIVORS = 3
GENERATIONS = 5
MUTATION = 0.1
LEAST_RADIUS = 0.01
# Every bot is weighed in every training market, so the work grows with the square of the claims.
MAX_CLAIMS = 5000
_MARKETS_AT_ONCE = 200
_SHAPES = {"side": 1, "centre": 2, "radii": 2, "steepness": 1, "price_weight": 1}


def stake(opinion: float, price_weight: float, price: float) -> float:
    """All of the purse if its belief is at least a half and beats the price. `opinion` is in log-odds."""
    belief = 0.5 + 0.5 * math.tanh((opinion + price_weight * (price - 0.5)) / 2)
    return math.inf if belief >= 0.5 and belief > price else 0


def _squared_distances(points: Floats, centre: Floats, radii: Floats) -> Floats:
    sharp = radii**-2.0
    return points**2 @ sharp.T - 2 * points @ (sharp * centre).T + (sharp * centre**2).sum(axis=1)


@dataclass(frozen=True)
class PublishedBots:
    side: Floats
    centre: Floats
    radii: Floats
    steepness: Floats
    price_weight: Floats

    def _wakeable(self, features: Floats) -> tuple[Integers, Integers, Floats]:
        """The markets and bots in which some price could bring a belief to a half, with its log-odds."""
        opinions = self.steepness * (1 - _squared_distances(np.nan_to_num(features), self.centre, self.radii))
        markets, bots = np.nonzero(opinions + np.abs(self.price_weight) / 2 >= 0)
        return markets, bots, opinions[markets, bots]

    def _trade(self, features: Floats, outcomes: Floats) -> tuple[Floats, Floats]:
        """Each market's equilibrium price, and each bot's profit."""
        markets, bots, opinions = self._wakeable(features)
        side, count = self.side[bots], len(features)
        cash = 1 / np.bincount(markets, minlength=count)[markets]

        def shares_at(price: Floats) -> tuple[Floats, Floats]:
            own = np.where(side == 1, price[markets], 1 - price[markets])
            belief = sigmoid(opinions + self.price_weight[bots] * (own - 0.5))
            # A bot that buys at the opening price goes on until the price passes its belief.
            return cash / own * ((np.maximum(belief, sigmoid(opinions)) >= 0.5) & (belief > own)), own

        def demand(price: Floats) -> Floats:
            return np.bincount(markets, shares_at(price)[0] * (2 * side - 1), count).astype(float)

        price = clearing_price(demand, count)
        shares, own = shares_at(price)
        payoff = np.where(side == 1, outcomes[markets], 1 - outcomes[markets])
        opens = np.bincount(markets, opinions > 0, count) > 0
        profit = np.bincount(bots, opens[markets] * shares * (payoff - own), len(self.side))
        return np.where(opens, price, np.nan), profit.astype(float)

    def run_markets(self, features: Floats, outcomes: Floats) -> tuple[Floats, Floats]:
        batches = [slice(i, i + _MARKETS_AT_ONCE) for i in range(0, len(features), _MARKETS_AT_ONCE)]
        prices, profits = zip(*(self._trade(features[rows], outcomes[rows]) for rows in batches), strict=True)
        return np.concatenate(prices), np.sum(profits, axis=0)

    def equilibrium(self, features: Floats) -> Floats:
        return self.run_markets(features, np.zeros(len(features)))[0]

    def purses(self, features: Floats, most: int) -> list[Purse]:
        _, bots, opinions = self._wakeable(features[None])
        if not len(bots):
            return []
        order = np.lexsort((opinions, self.side[bots]))
        return [
            Purse(
                int(bots[i]),
                int(self.side[bots[i]]),
                round(opinions[i].item(), 6),
                self.price_weight[bots[i]].item(),
            )
            for i in spread_evenly(order, np.ones(len(bots)), min(most, len(bots)))
        ]

    def genes(self) -> dict[str, Any]:
        return {name: values.round(5).tolist() for name, values in vars(self).items()}

    @classmethod
    def from_genes(cls, genes: dict[str, Any], features: int) -> "PublishedBots":
        bots = cls(**checked_genes(genes, features, _SHAPES))
        if not np.isin(bots.side, (0, 1)).all() or (bots.radii < LEAST_RADIUS).any():
            raise ValueError("side or radii")
        return bots


def evolve(cases: Cases, features: Floats, random: np.random.Generator) -> PublishedBots:
    if len(cases) > MAX_CLAIMS:
        raise Refused(
            f"The published design trains on at most {MAX_CLAIMS:,} claims. Use the default design."
        )
    bots = _founders(np.nan_to_num(features), cases.outcomes >= 0.5, random)
    for _ in range(GENERATIONS):
        bots = _next_generation(bots, bots.run_markets(features, cases.outcomes)[1], random)
    return bots


def _founders(points: Floats, sides: Any, random: np.random.Generator) -> PublishedBots:
    distances = np.sqrt(np.maximum(_squared_distances(points, points, np.ones_like(points)), 0))
    np.fill_diagonal(distances, np.inf)
    is_own = sides[:, None] == sides
    other = distances.min(axis=1, where=~is_own, initial=2 * np.sqrt(points.shape[1]) * np.abs(points).max())
    least = np.minimum(other / 2, distances.min(axis=1, where=is_own, initial=np.inf))
    homes = np.repeat(np.arange(len(points)), BOTS_PER_CLAIM)
    radii = random.uniform(least[homes, None], other[homes, None], (len(homes), points.shape[1]))
    return PublishedBots(
        side=sides[homes].astype(float),
        centre=points[homes],
        radii=np.maximum(radii, LEAST_RADIUS),
        steepness=random.uniform(0.5, 3, len(homes)),
        price_weight=random.uniform(0, 2, len(homes)),
    )


def _next_generation(bots: PublishedBots, profit: Floats, random: np.random.Generator) -> PublishedBots:
    """At each centre the three most profitable stay. Their children swap one gene, and mutate."""
    ranks = np.argsort(-profit.reshape(-1, BOTS_PER_CLAIM), axis=1, kind="stable")
    ranked = ranks + BOTS_PER_CLAIM * np.arange(len(ranks))[:, None]
    losers = ranked[:, SURVIVORS:].ravel()
    parents = random.permuted(ranked[:, :SURVIVORS], axis=1)[:, :2]
    genes = np.column_stack([bots.radii, bots.steepness, bots.price_weight])
    children = genes[parents.ravel()]
    swapped = np.repeat(random.integers(genes.shape[1], size=len(ranked)), 2)
    children[np.arange(len(losers)), swapped] = genes[parents[:, ::-1].ravel(), swapped]
    genes[losers] = children * random.lognormal(0, MUTATION, children.shape)
    radii = np.maximum(genes[:, :-2], LEAST_RADIUS)
    return PublishedBots(bots.side, bots.centre, radii, genes[:, -2], genes[:, -1])
