"""What scripted participants believe: a noisy signal of the outcome, half of whose noise they all share."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

AUC_OF_SKILL = {"guessing": 0.5, "fair": 0.65, "good": 0.8, "expert": 0.95}
# Someone who knew that their signal was worthless would never trade, so the unskilled are overconfident.
LEAST_CONFIDENCE = 0.7


def draw_beliefs(
    random: np.random.Generator, people: int, prior: Floats, outcome: int, auc: float, is_ordered: bool
) -> Floats:
    """A row of probabilities for each person. At an `auc` of 0.5 they do not depend on `outcome`."""
    strength = NormalDist().inv_cdf(auc)
    confidence = max(strength, LEAST_CONFIDENCE)
    width = 1 if is_ordered else len(prior)
    noise = (random.normal(size=width) + random.normal(size=(people, width))) / math.sqrt(2)
    if is_ordered:
        # Each bin's place on a normal scale under the prior, so that near misses are likelier than far ones.
        middles = np.clip(prior.cumsum() - prior / 2, 1e-9, 1 - 1e-9)
        places = np.array([NormalDist().inv_cdf(middle) for middle in middles])
        log_likelihood = -((strength * places[outcome] + noise - confidence * places) ** 2) / 2
    else:
        log_likelihood = confidence * (strength * (np.arange(width) == outcome) + noise)
    beliefs = prior * np.exp(log_likelihood)
    return beliefs / beliefs.sum(axis=1, keepdims=True)
