"""The forecaster's tables, and its place among the scored forecasters. Its setup is never exported."""

from typing import Any

from django.utils.translation import gettext as _

from botengine.forecaster.models import Entry, Forecast
from markets.results.forecasters import OutsideForecast
from studies.exporting import Column, ExportTable
from studies.models import Study


def entered_forecasts(study: Study) -> list[OutsideForecast]:
    entries = Entry.objects.filter(event__study=study)
    rows: Any = entries.values_list("forecast__question", "forecast__probability", "event")
    return [OutsideForecast(_("Language model"), *row) for row in rows]


FORECASTERS = [entered_forecasts]

TABLES = [
    ExportTable(
        "model_forecasts",
        "The language model's forecasts on the study's questions",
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
        lambda study: Forecast.objects.filter(study=study, question__isnull=False),
    ),
    ExportTable(
        "model_entries",
        "The language model's forecasts that stood when each event opened",
        [
            Column("event", "The event's id"),
            Column("forecast", "The forecast's id"),
            Column("role", "trader, or scored if it did not trade", "event__forecaster_part__role"),
        ],
        lambda study: Entry.objects.filter(event__study=study),
    ),
]
