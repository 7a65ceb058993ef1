"""What a service says about a paper."""

from datetime import date
from typing import Any, NamedTuple

# Each author costs a request.
MAX_AUTHORS = 10


class Values(NamedTuple):
    """By feature; None is unknown."""

    dated: dict[str, Any]
    """As of the date asked for, or never changing."""
    current: dict[str, Any]
    """Today's, for the service keeps no history of them."""


def age_in_years(published: date, as_of: date) -> float:
    return round(max((as_of - published).days, 0) / 365.25, 1)
