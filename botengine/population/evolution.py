"""Evolving the default bots by their profit.

A bot inherits a region, the features that it watches, its caution and its trust in the price. It learns its
opinions from some of the papers in its region, and then trades on the others. So profit cannot come from
remembering outcomes, which is how bots with tight regions go wrong.
"""

from dataclasses import dataclass, replace

import numpy as np

from botengine.population.cases import Cases, Floats, Mask
from botengine.population.design import fit_logistic, sigmoid
from botengine.population.regional import MAX_PRICE_WEIGHT, RegionalBots, price_of, reach


@dataclass(frozen=True)
class Settings:
    bots: int = 200
    generations: int = 10
    replaced: float = 0.2
    """The share of the bots that gives way to children in each generation."""
    studied: float = 0.7
    """The share of the papers that a bot learns from."""
    radius: float = 2.0
    caution: float = 4.0
    bounded_features: int = 2
    watched_features: int = 12
    mutation: float = 0.25


SETTINGS = Settings()


@dataclass(frozen=True)
class _Genes:
    centre: Floats
    narrowness: Floats
    watches: Mask
    caution: float
    price_weight: float


@dataclass(frozen=True)
class _Bot:
    genes: _Genes
    intercept: float
    slopes: Floats
    opinions: Floats
    money: Floats
    """In each training market; none where it studied the paper."""


def evolve(
    cases: Cases,
    features: Floats,
    random: np.random.Generator,
    settings: Settings = SETTINGS,
) -> RegionalBots:
    nursery = _Nursery(cases, features, random, settings)
    bots = [nursery.bring_up(nursery.founder()) for _ in range(settings.bots)]
    survivors = round(settings.bots * (1 - settings.replaced))
    for _ in range(settings.generations):
        bots = [bots[i] for i in np.argsort(-_profits(bots, cases), kind="stable")[:survivors]]
        for mother, father in random.integers(survivors // 2, size=(settings.bots - survivors, 2)):
            bots.append(nursery.bring_up(nursery.child(bots[mother].genes, bots[father].genes)))
    return RegionalBots(
        centre=np.array([bot.genes.centre for bot in bots]),
        narrowness=np.array([bot.genes.narrowness for bot in bots]),
        slopes=np.array([bot.slopes for bot in bots]),
        intercept=np.array([bot.intercept for bot in bots]),
        price_weight=np.array([bot.genes.price_weight for bot in bots]),
    )


def _profits(bots: list[_Bot], cases: Cases) -> Floats:
    """How fast each bot's money grows when it makes Kelly bets at the training markets' prices."""
    money, opinions = np.array([bot.money for bot in bots]).T, np.array([bot.opinions for bot in bots]).T
    trust = np.array([bot.genes.price_weight for bot in bots])
    price, outcomes = price_of(money, opinions, trust)[:, None], cases.outcomes[:, None]
    beliefs = opinions + trust * (price - opinions)
    growth = outcomes * np.log(beliefs / price) + (1 - outcomes) * np.log((1 - beliefs) / (1 - price))
    return cases.weights @ (money * growth) / np.maximum(cases.weights @ money, 1e-300)


class _Nursery:
    def __init__(
        self, cases: Cases, features: Floats, random: np.random.Generator, settings: Settings
    ) -> None:
        self.cases, self.features, self.random, self.settings = cases, features, random, settings
        self.values = np.nan_to_num(features)
        self.interest = self._interest()

    def _interest(self) -> Floats:
        """The chance that a new bot looks at each feature: more as the outcome depends on it, straight or bent."""
        weights, surprise = self.cases.weights, self.cases.outcomes - self.cases.base_rate
        interest = np.full(self.values.shape[1], 0.25)
        for shape in (self.values, np.abs(self.values)):
            centred = shape - np.average(shape, axis=0, weights=weights)
            noise = (weights * surprise**2) @ centred**2
            interest += ((weights * surprise) @ centred) ** 2 / np.maximum(noise, 1e-12)
        return interest / interest.sum()

    def _some_features(self, count: int) -> Mask:
        chosen = np.zeros(len(self.interest), bool)
        chosen[self.random.choice(len(chosen), min(count, len(chosen)), replace=False, p=self.interest)] = (
            True
        )
        return chosen

    def founder(self) -> _Genes:
        random, settings, weights = self.random, self.settings, self.cases.weights
        home = self.values[random.choice(len(weights), p=weights / weights.sum())]
        radii = settings.radius * random.lognormal(0, 0.5, len(home))
        return _Genes(
            centre=home,
            narrowness=self._some_features(settings.bounded_features) / radii,
            watches=self._some_features(settings.watched_features),
            caution=settings.caution * random.lognormal(0, 0.5),
            price_weight=random.uniform(0.1, MAX_PRICE_WEIGHT),
        )

    def child(self, mother: _Genes, father: _Genes) -> _Genes:
        """Its mother's region and its father's outlook, mutated."""
        random, mutation, size = self.random, self.settings.mutation, len(mother.centre)
        return replace(
            father,
            centre=mother.centre + random.normal(0, mutation, size),
            narrowness=mother.narrowness * random.lognormal(0, mutation, size),
            watches=np.where(random.random(size) < 0.5, mother.watches, father.watches),
            caution=father.caution * random.lognormal(0, mutation),
            price_weight=min(max(father.price_weight * random.lognormal(0, mutation), 0.1), MAX_PRICE_WEIGHT),
        )

    def bring_up(self, genes: _Genes) -> _Bot:
        cases = self.cases
        near = reach(self.features, genes.centre[None], genes.narrowness[None])[:, 0]
        studies = (self.random.random(cases.paper_count) < self.settings.studied)[cases.papers]
        seen = self.values[studies][:, genes.watches]
        found = fit_logistic(seen, cases.outcomes[studies], (cases.weights * near)[studies], genes.caution)
        slopes = np.zeros(len(genes.centre))
        slopes[genes.watches] = found[1:]
        return _Bot(genes, found[0], slopes, sigmoid(found[0] + self.values @ slopes), near * ~studies)
