"""The forecaster's tables, and its place among the scored forecasters. Its setup is never exported."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from botengine.forecaster.models import Entry, Forecast
from markets.models import Market
from markets.models.events import ENDED
from markets.results.forecasters import OutsideForecast
from studies.exporting import Column, ExportTable
from studies.models import Study


def entered_forecasts(study: Study) -> list[OutsideForecast]:
    entries = Entry.objects.filter(event__study=study)
    rows: Any = entries.values_list("forecast__question", "forecast__probability", "event")
    return [OutsideForecast(_("Language model"), *row) for row in rows]


def _closed_entries(study: Study) -> QuerySet[Entry]:
    return Entry.objects.filter(event__study=study, event__state__in=ENDED)


def _shareable_forecasts(study: Study) -> QuerySet[Forecast]:
    """An archive may reach people who have yet to trade on a question. A closed event's entries are its results."""
    still_to_close = Market.objects.filter(question=OuterRef("question")).exclude(event__state__in=ENDED)
    was_entered = _closed_entries(study).filter(forecast=OuterRef("pk"))
    return study.model_forecasts.filter(~Exists(still_to_close) | Exists(was_entered), question__isnull=False)


FORECASTERS = [entered_forecasts]

TABLES = [
    ExportTable(
        "model_forecasts",
        "The language model's forecasts, apart from those that wait for an event to close",
        [
            Column("forecast", "The forecast's id", "pk"),
            Column("question", "The question's id", "question__key"),
            Column("model", "The model's name"),
            Column("cutoff", "The last day from which it could read anything"),
            Column("probability", "Of yes; empty if the forecast failed"),
            Column("articles", "How many articles it summarised"),
            Column("cost_micros", "What its calls cost, in millionths of a US dollar"),
            Column("made_at", "When it was made"),
        ],
        _shareable_forecasts,
    ),
    ExportTable(
        "model_entries",
        "The language model's forecasts that stood when each closed event opened",
        [
            Column("event", "The event's id"),
            Column("forecast", "The forecast's id"),
            Column("role", "trader, or scored if it did not trade", "event__forecaster_part__role"),
        ],
        _closed_entries,
    ),
]
