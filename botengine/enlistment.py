"""The population as one of the markets' kinds of automated trader."""

import hashlib
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from botengine.models import StoredPopulation
from botengine.population.population import SHIPPED, Population
from botengine.population.trader import PopulationTrader, claim_features
from markets.models import Event, Question, QuestionKind


@lru_cache(maxsize=16)
def _population(sha256: str) -> Population:
    return Population.from_json(StoredPopulation.objects.get(sha256=sha256).content, "The stored population")


def _store(content: str) -> str:
    sha256 = hashlib.sha256(content.encode()).hexdigest()
    StoredPopulation.objects.get_or_create(sha256=sha256, defaults={"content": content})
    return sha256


class PopulationKind:
    def enlist(self, event: Event, question: Question, seed: int) -> dict[str, Any] | None:
        if question.kind != QuestionKind.CLAIM or not event.bots_cash_micros:
            return None
        sha256 = _store(SHIPPED.read_text(encoding="utf-8"))
        features = claim_features(_population(sha256), question.as_claim())
        if features is None:
            return None
        return {
            "population": sha256,
            "features": [None if math.isnan(value) else value for value in features.tolist()],
            "cash_micros": event.bots_cash_micros,
            "share_micros": event.share_micros,
            "seed": seed,
            "rate": event.bot_rate,
        }

    def load(self, spec: Mapping[str, Any]) -> PopulationTrader:
        features = np.array(spec["features"], dtype=float)
        terms = {name: spec[name] for name in ("cash_micros", "share_micros", "seed", "rate")}
        return PopulationTrader(_population(spec["population"]), features, **terms)
