"""How a higher layer has a forecaster scored beside the markets.

Its `exports.py` lists FORECASTERS: functions that are given a study and return OutsideForecasts.
"""

from typing import NamedTuple

from studies.declarations import declared
from studies.models import Study


class OutsideForecast(NamedTuple):
    forecaster: str
    """Its name in the tables."""
    question_id: int
    probability: float
    """Of yes."""
    event_id: int | None = None
    """The event that it stands beside; None for every event on the question."""


def outside_forecasts(study: Study) -> list[OutsideForecast]:
    return [forecast for read in declared("exports", "FORECASTERS") for forecast in read(study)]
