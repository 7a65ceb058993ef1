"""Why a population prices a claim as it does: the features that move it, and the papers that it recalls."""

import html
import math
import re
from collections import Counter
from typing import Any

import numpy as np

from botengine.features.from_claim import STEM_LETTERS, read_claim, stems, words_in
from botengine.population.cases import Floats
from botengine.population.encoding import WORDS, Feature
from botengine.population.population import Population
from markets.claims import Claim

DRIVERS = 4
LEAST_SHIFT = 0.005
SIMILAR_PAPERS = 3
TELLING_WORDS = 3
# Both come from the p-value, so they are explained as one.
_TOLD_AS = {"shortfall": "evidence"}


def reasons_for(population: Population, claim: Claim) -> dict[str, Any]:
    """As JSON. A driver's `shift` is how far the price is from what it would be with a typical value."""
    features = population.features_of([claim])[0]
    return {
        "drivers": _drivers(population, claim, features),
        "similar": _similar_papers(population, claim, features),
    }


def _drivers(population: Population, claim: Claim, features: Floats) -> list[dict[str, Any]]:
    feature_named = {feature.name: feature for feature in population.encoder.features}
    topics = np.array([_TOLD_AS.get(name, name) for name in feature_named])
    known = list(dict.fromkeys(topics[np.isfinite(features)].tolist()))
    rows = np.array([features, *(np.where(topics == topic, 0, features) for topic in known)])
    price, *typical = np.nan_to_num(population.bots.equilibrium(population.encoder.expect(rows)), nan=0.5)
    shifts = sorted(zip(known, (price - np.array(typical)).tolist(), strict=True), key=lambda d: -abs(d[1]))
    numbers = read_claim(claim).numbers
    return [
        {
            "feature": topic,
            "shift": round(shift, 3),
            "value": numbers.get(topic),
            "is_high": bool(features[topics == topic][0] > 0),
            "is_significant": not numbers.get("shortfall"),
            "words": _telling_words(feature_named.get(topic), claim, shift),
        }
        for topic, shift in shifts[:DRIVERS]
        if abs(shift) >= LEAST_SHIFT
    ]


def _telling_words(feature: Feature | None, claim: Claim, shift: float) -> list[str]:
    if feature is None or not feature.words:
        return []
    spelling = {
        word[:STEM_LETTERS]: word for word in words_in(getattr(claim, feature.name.removeprefix(WORDS)))
    }
    pushes = {word: feature.words.get(stem, 0) * shift for stem, word in spelling.items() if len(word) > 4}
    return sorted((word for word in pushes if pushes[word] > 0), key=lambda word: -pushes[word])[
        :TELLING_WORDS
    ]


def _similar_papers(population: Population, claim: Claim, features: Floats) -> list[dict[str, Any]]:
    """Near in the features that the claim has, and sharing rare words with it."""
    papers, known = population.papers, np.isfinite(features)
    if not papers or not known.any():
        return []
    distance = ((np.array([paper.features for paper in papers]) - features)[:, known] ** 2).mean(axis=1)
    titles, own = population.title_stems, stems(claim.title) | stems(claim.claim)
    uses = Counter(stem for title in titles for stem in title)
    rarity = {stem: math.log(len(titles) / count) ** 2 for stem, count in uses.items()}
    overlap = [
        math.fsum(rarity[stem] for stem in title & own) / (math.fsum(rarity[stem] for stem in title) + 25)
        for title in titles
    ]
    nearest = np.argsort(distance - 4 * np.array(overlap), kind="stable")[:SIMILAR_PAPERS]
    return [
        papers[i].model_dump(exclude={"features"}) | {"title": _plain(papers[i].title) or papers[i].doi}
        for i in nearest
    ]


def _plain(title: str) -> str:
    return " ".join(re.sub(r"</?\w+>", "", html.unescape(title)).split())
