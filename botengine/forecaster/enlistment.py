"""The forecaster as one of the markets' kinds of automated trader. No model is called here or in a tick."""

from collections.abc import Mapping
from typing import Any

from botengine.forecaster.models import Entry, Part, PartRole
from botengine.forecaster.standing import standing_forecasts
from botengine.forecaster.trader import ForecastTrader
from markets.engine.lmsr import Micros
from markets.engine.sizing import Sizing
from markets.models import Event, Question

# Every kind is given the same seed; this keeps the forecaster's turns apart from the population's.
_OWN_STREAM = 2**100


class ForecasterKind:
    def enlist(self, event: Event, question: Question, seed: int) -> dict[str, Any] | None:
        part = Part.objects.filter(event=event).exclude(role=PartRole.ABSENT).first()
        forecast = standing_forecasts([question]).get(question.pk) if part and question.is_yes_no else None
        if not part or not forecast:
            return None
        Entry.objects.get_or_create(event=event, forecast=forecast)
        if part.role != PartRole.TRADER:
            return None
        return {
            "probability": forecast.probability,
            "cash_micros": part.cash_micros,
            "seed": seed,
            "rate": part.orders_per_minute / 60,
        }

    def most_cash_micros(self, event: Event, sizing: Sizing) -> Micros:
        """In each market, on top of the population's."""
        part = Part.objects.filter(event=event, role=PartRole.TRADER).first()
        return part.cash_micros if part else 0

    def load(self, spec: Mapping[str, Any]) -> ForecastTrader:
        return ForecastTrader(
            spec["probability"], spec["cash_micros"], spec["seed"] + _OWN_STREAM, spec["rate"]
        )
