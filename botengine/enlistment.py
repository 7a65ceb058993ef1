"""The population as one of the markets' kinds of automated trader."""

from collections.abc import Mapping
from typing import Any

from botengine.claim_features import dossier_of
from botengine.library import freeze_population, population_at
from botengine.population.population import Abstention
from botengine.population.reasons import reasons_for
from botengine.population.trader import PopulationTrader
from markets.engine.sizing import Sizing
from markets.models import Event, Question

KIND = "population"
"""Its key in AUTOMATED_TRADERS."""


class PopulationKind:
    def enlist(self, event: Event, question: Question, seed: int) -> dict[str, Any] | None:
        if not question.is_claim or not event.bots_cash_micros:
            return None
        sha256 = freeze_population(event)
        population = population_at(sha256)
        claim = dossier_of(question).claim_for(population)
        sizing = Sizing(event.liquidity, event.bots_cash_micros, event.bot_rate)
        spec = population.spec_for(claim, sizing, event.share_micros, seed)
        if isinstance(spec, Abstention):
            return None
        return spec | {"population": sha256, "reasons": reasons_for(population, claim)}

    def load(self, spec: Mapping[str, Any]) -> PopulationTrader:
        return PopulationTrader(spec)
