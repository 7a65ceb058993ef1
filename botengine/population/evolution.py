"""Evolving bots by the profit that they make in markets on the training claims."""

from collections import Counter

import numpy as np

from botengine.features.from_claim import feature_matrix
from botengine.population.bots import Bots, Floats, stake
from botengine.population.population import Population, paper_fingerprints
from markets.claims import ClaimsTable
from studies.errors import Refused

BOTS_PER_SIDE = 100
GENERATIONS = 30
SURVIVORS = 70
MIN_CLAIMS = 10
MUTATION = 0.2
# The market maker's liquidity as a share of the bots' money, as in the default event.
LIQUIDITY = 0.15


def train(table: ClaimsTable, seed: int) -> Population:
    known = [(claim, y) for claim, y in zip(table.claims, table.outcomes, strict=True) if y is not None]
    claims, outcomes = [claim for claim, _ in known], np.array([y for _, y in known])
    if len(claims) < MIN_CLAIMS or not outcomes.min() < 0.5 <= outcomes.max():
        raise Refused(
            f"{table.source.name} needs an outcome column with at least {MIN_CLAIMS} outcomes, "
            "some replicated and some not."
        )
    papers = [paper_fingerprints(claim) for claim in claims]
    groups = [doi or title or claim.id for (doi, title), claim in zip(papers, claims, strict=True)]
    claims_in = Counter(groups)
    weights = np.array([1 / claims_in[group] for group in groups])
    raw = np.ma.masked_invalid(feature_matrix(claims))
    mean, spread = raw.mean(axis=0).filled(0), np.maximum(raw.std(axis=0).filled(1), 1e-6)
    features = (raw.filled(np.nan) - mean) / spread
    random = np.random.default_rng(seed)
    bots = _founders(features, outcomes, weights, random)
    for _ in range(GENERATIONS):
        bots = _next_generation(bots, weights @ _profits(bots, features, outcomes), random)
    record = {"table": table.source.name, "claims": len(claims), "papers": len(claims_in), "seed": seed}
    return Population(bots, mean, spread, sorted(set(papers)), record)


def _founders(features: Floats, outcomes: Floats, weights: Floats, random: np.random.Generator) -> Bots:
    chances = [weights * (1 - outcomes), weights * outcomes]
    homes = np.concatenate([random.choice(len(weights), BOTS_PER_SIDE, p=p / p.sum()) for p in chances])
    return Bots(
        side=np.repeat([0, 1], BOTS_PER_SIDE),
        centre=np.nan_to_num(features[homes]),
        radii=random.uniform(1, 3, (len(homes), features.shape[1])),
        steepness=random.uniform(0.5, 2, len(homes)),
        price_weight=random.uniform(0, 1, len(homes)),
    )


def _profits(bots: Bots, features: Floats, outcomes: Floats) -> Floats:
    """(claims, bots), at the price where the bots' demand meets the market maker's supply."""
    conviction = bots.conviction(features)
    low, high = np.full((len(features), 1), 0.01), np.full((len(features), 1), 0.99)
    for _ in range(8):
        price = (low + high) / 2
        own_price = np.where(bots.side == 1, price, 1 - price)
        shares = stake(conviction, bots.price_weight, own_price) / own_price
        demand = (shares * (2 * bots.side - 1)).mean(axis=1, keepdims=True)
        rises = demand > LIQUIDITY * np.log(price / (1 - price))
        low, high = np.where(rises, price, low), np.where(rises, high, price)
    return shares * (np.where(bots.side == 1, outcomes[:, None], 1 - outcomes[:, None]) - own_price)


def _next_generation(bots: Bots, profit: Floats, random: np.random.Generator) -> Bots:
    """On each side the most profitable stay, and the rest give way to their crossed and mutated children."""
    mothers, fathers = np.arange(len(profit)), np.arange(len(profit))
    for side in (0, 1):
        members = np.flatnonzero(bots.side == side)
        ranked = members[np.argsort(-profit[members], kind="stable")]
        for parents in (mothers, fathers):
            parents[ranked[SURVIVORS:]] = random.choice(ranked[:SURVIVORS], len(ranked) - SURVIVORS)
    children, other = bots.take(mothers), bots.take(fathers)
    new = np.flatnonzero(mothers != np.arange(len(profit)))
    gene = random.integers(bots.centre.shape[1], size=len(new))
    children.centre[new, gene], children.radii[new, gene] = other.centre[new, gene], other.radii[new, gene]
    children.centre[new] += random.normal(0, MUTATION, children.centre[new].shape)
    for genes, lowest, highest in (
        (children.radii, 0.7, 10),
        (children.steepness, 0.2, 3),
        (children.price_weight, 0.01, 2),
    ):
        genes[new] = np.clip(genes[new] * random.lognormal(0, MUTATION, genes[new].shape), lowest, highest)
    return children
