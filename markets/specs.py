"""A question that is not a claim: yes/no, categories or a number. No Django here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from markets.bins import Bins
from studies.tables import cells

YES_NO, CATEGORY, NUMBER = "yes_no", "category", "number"
LINEAR, LOG = "linear", "log"
MAX_CATEGORIES = 50
MAX_LABEL_LENGTH = 200
MAX_UNIT_LENGTH = 30
MAX_URL_LENGTH = 1000
PRIOR_COVERAGE = 0.9
PRIOR_FLOOR = 0.02
"""No outcome opens below about this part of an equal price, which bounds what the market maker can lose."""


@dataclass(frozen=True)
class QuestionSpec:
    """What is known beforehand. The outcome is kept apart, so that no bot can see it."""

    key: str
    kind: str = YES_NO
    title: str = ""
    background: str = ""
    criteria: str = ""
    url: str = ""
    begins_at: datetime | None = None
    closes_at: datetime | None = None
    resolves_at: datetime | None = None
    categories: list[str] = field(default_factory=list)
    bin_edges: list[float] = field(default_factory=list)
    scale: str = LINEAR
    unit: str = ""
    prior_text: str = ""
    """See `yes_no_prior` and `read_prior`."""

    @property
    def bins(self) -> Bins:
        return Bins(self.bin_edges, self.scale == LOG)

    @property
    def outcome_count(self) -> int:
        return {CATEGORY: len(self.categories), NUMBER: self.bins.count}.get(self.kind, 2)

    @property
    def prior(self) -> list[float] | None:
        if not self.prior_text:
            return None
        try:
            if self.kind == YES_NO:
                return yes_no_prior(self.prior_text)
            return read_prior(self.prior_text, self.outcome_count, self.bins if self.kind == NUMBER else None)
        except ValueError as error:
            raise ValueError(f'the prior "{self.prior_text[:60]}" {error}') from None

    def has_outcomes_of(self, other: "QuestionSpec") -> bool:
        return (self.kind, self.categories, self.bin_edges) == (other.kind, other.categories, other.bin_edges)

    def check(self) -> None:
        """Raise ValueError, with the cause, unless a market can be run on it."""
        if not self.title:
            raise ValueError("the question is empty")
        if self.kind == CATEGORY:
            _check_categories(self.categories)
        elif self.categories:
            raise ValueError('only a question of the kind "category" has categories')
        if self.kind == NUMBER and not self.bin_edges:
            raise ValueError("a number needs low and high, or edges")
        if self.kind == NUMBER:
            self.bins.check()
        elif self.bin_edges:
            raise ValueError('only a question of the kind "number" has bins')
        if len(self.unit) > MAX_UNIT_LENGTH:
            raise ValueError(f"the unit is longer than {MAX_UNIT_LENGTH} characters")
        if self.url and not is_web_address(self.url):
            raise ValueError("the link must start with https:// or http://, and have no spaces")
        if self.begins_at and self.closes_at and self.closes_at < self.begins_at:
            raise ValueError("it closes before it begins")
        if self.begins_at and self.resolves_at and self.resolves_at < self.begins_at:
            raise ValueError("it resolves before it begins")
        _ = self.prior


def is_web_address(text: str) -> bool:
    return len(text) <= MAX_URL_LENGTH and re.fullmatch(r"https?://\S+", text, re.IGNORECASE) is not None


def _check_categories(categories: Sequence[str]) -> None:
    if not 2 <= len(categories) <= MAX_CATEGORIES:
        raise ValueError(f'there must be between 2 and {MAX_CATEGORIES} categories, separated by "|" or ";"')
    if len({label.casefold() for label in categories}) < len(categories):
        raise ValueError("two categories have the same name")
    if max(map(len, categories)) > MAX_LABEL_LENGTH:
        raise ValueError(f"a category is longer than {MAX_LABEL_LENGTH} characters")


def split_list(text: str) -> list[str]:
    """One entry a line; or, on a single line, separated by "|" or else by ";"."""
    separator = next((each for each in "\n|" if each in text.strip()), ";")
    return [" ".join(part.split()) for part in text.split(separator) if part.strip()]


def quantity(text: str) -> float:
    """A number in the question's own unit, so "5%" is 5."""
    return cells.number(text.strip().removesuffix("%"))


def yes_no_prior(text: str) -> list[float]:
    chance = cells.probability(text)
    return _floored([1 - chance, chance])


def read_prior(text: str, outcome_count: int, bins: Bins | None) -> list[float]:
    """A weight for each outcome; or, for a number, a 90% interval such as "10 to 20"."""
    if bins and len(ends := re.split(r"\s+to\s+", text.strip(), flags=re.IGNORECASE)) == 2:
        return _floored(bins.bell(quantity(ends[0]), quantity(ends[1]), PRIOR_COVERAGE))
    parts = split_list(text)
    if len(parts) != outcome_count:
        interval = ', or a 90% interval such as "10 to 20"' if bins else ""
        raise ValueError(f'must be {outcome_count} weights separated by "|" or ";"{interval}')
    weights = [cells.number(part) for part in parts]
    if min(weights) < 0 or not 0 < sum(weights) < 1e15:
        raise ValueError("must have no weight below zero, and at least one above")
    return _floored(weights)


def _floored(weights: Sequence[float]) -> list[float]:
    total, floor = sum(weights), PRIOR_FLOOR / len(weights)
    raised = [max(weight / total, floor) for weight in weights]
    total = sum(raised)
    return [float(f"{weight / total:.9g}") for weight in raised]
