"""A feature's value, and where it came from."""

from enum import Enum, auto
from typing import Any, NotRequired, TypedDict

from studies.tables import cells

MAX_TEXT_LENGTH = 200
# A statistic below a bound has a p-value above one.
OPPOSITE = {"=": "=", "<": ">", ">": "<"}


class Finding(TypedDict):
    value: float | str | None
    source: str
    """`paper`, `claim`, `correction`, or a service's name."""
    page: NotRequired[int]
    quote: NotRequired[str]
    is_current: NotRequired[bool]
    """The service gives only today's value, whatever date was asked for."""


Findings = dict[str, Finding]


class Kind(Enum):
    COUNT = auto()
    AMOUNT = auto()
    PROBABILITY = auto()
    SIGN = auto()
    YES_NO = auto()
    TEXT = auto()


def parse_value(kind: Kind, text: str) -> float | str:
    """A value as a person typed it. Raises ValueError with the end of a sentence."""
    if kind is Kind.TEXT:
        return text[:MAX_TEXT_LENGTH]
    if kind is Kind.YES_NO:
        return int(cells.yes_no(text))
    if kind is Kind.COUNT:
        return cells.count(text)
    if kind is Kind.PROBABILITY:
        return cells.probability(text)
    value = cells.number(text)
    if kind is Kind.SIGN and value not in (-1, 0, 1):
        raise ValueError("is not -1, 0 or 1")
    if kind is Kind.AMOUNT and value < 0:
        raise ValueError("is negative")
    return value


def merge(from_paper: Findings, from_services: Findings) -> Findings:
    """The services count authors and references more surely than a reading of the layout does."""
    merged = from_paper | from_services
    # Both can only miss an acknowledgement, and the paper's comes with a quote.
    if "funded" in from_paper and from_paper["funded"]["value"]:
        merged["funded"] = from_paper["funded"]
    return merged


def describe_test(test: dict[str, Any]) -> str:
    """As a paper would print it, with the recomputed p-value."""
    degrees = ", ".join(str(df) for df in (test["df1"], test["df2"]) if df)
    name = test["type"] + (f"({degrees})" if degrees else "")
    return f"{name} {test['relation']} {test['value']:g}, p {OPPOSITE[test['relation']]} {test['p']:.2g}"
