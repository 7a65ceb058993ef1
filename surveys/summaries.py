"""A summary and a chart for each question."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from surveys.cells import Cell
from surveys.definition import Kind, Question
from surveys.entries import limits_of
from surveys.tables.records import SKIPPED, Record, Status
from surveys.wording import label_text

BINS = 10
QUOTES = 5


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    share: float
    """Of those who answered, and the length of the bar."""
    note: str = ""

    @property
    def width(self) -> str:
        return f"{self.share * 100:.1f}%"


@dataclass
class CellSummary:
    cell: Cell
    answered: int
    bars: list[Bar] = field(default_factory=list)
    figures: list[tuple[str, str]] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)

    @property
    def label(self) -> str:
        option = self.cell.other or self.cell.row
        return label_text(self.cell.question, option) if option else ""


@dataclass
class Summary:
    cell: Cell
    """The question's first."""
    statuses: Counter[str]
    parts: list[CellSummary]

    @property
    def counts(self) -> list[tuple[str, int]]:
        names = {
            Status.ANSWERED: _("answered"),
            Status.SKIPPED: _("skipped"),
            Status.NOT_SHOWN: _("not shown"),
            Status.NOT_REACHED: _("not there yet"),
            Status.DECLINED: _("skipped the rest before it"),
            Status.WITHDRAWN: _("withdrawn"),
        }
        return [(name, self.statuses[status]) for status, name in names.items() if self.statuses[status]]


def by_question(cells: Sequence[Cell]) -> list[list[Cell]]:
    return [list(group) for _key, group in groupby(cells, lambda cell: cell.question_key)]


def summarise(questions: Sequence[list[Cell]], records: Sequence[Record]) -> list[Summary]:
    """Each of `questions` is the cells of one question in one round."""
    keys = [cell.key for cells in questions for cell in cells]
    # Reading a person at a time and then turning the table is faster than a cell at a time.
    columns = zip(*[tuple(map(record.answers.get, keys)) for record in records], strict=True)
    return (
        [_summarise(cells, list(islice(columns, len(cells))), records) for cells in questions]
        if records
        else []
    )


def _summarise(cells: list[Cell], columns: list[tuple[Any, ...]], records: Sequence[Record]) -> Summary:
    parts = []
    silent: Sequence[int] = range(len(records))
    for cell, column in zip(cells, columns, strict=True):
        parts.append(_summarise_cell(cell, [value for value in column if value is not None]))
        if not cell.other:
            silent = [at for at in silent if column[at] is None]
    keys = cells[0].sibling_keys
    statuses = Counter(
        each.why_missing(cells[0]) if each.answers.keys().isdisjoint(keys) else SKIPPED
        for each in map(records.__getitem__, silent)
    )
    statuses[Status.ANSWERED] = len(records) - len(silent)
    return Summary(cells[0], statuses, parts)


def figure(question: Question, value: float, sign: str = "") -> str:
    if math.isnan(value):
        return "–"
    if question.type == Kind.PROBABILITY:
        return f"{value * 100:{sign}z.1f}%"
    return f"{value:{sign}z,.2f}".rstrip("0").rstrip(".")


def _summarise_cell(cell: Cell, values: list[Any]) -> CellSummary:
    question, summary = cell.question, CellSummary(cell, len(values))
    if cell.holds_words:
        summary.quotes = [cell.words(value) for value in values[-QUOTES:][::-1]]
    elif question.type == Kind.RANKING:
        summary.bars = _mean_places(cell, values)
    elif question.choices:
        counts = Counter(values if question.takes_one else chain.from_iterable(values))
        summary.bars = [
            Bar(label, counts[key], counts[key] / (len(values) or 1)) for key, label in cell.labels.items()
        ]
        if values and question.takes_one and question.type != Kind.SINGLE:
            codes = question.codes()
            summary.figures = _figures(
                question, np.repeat([codes[key] for key in counts], list(counts.values()))
            )[:3]
    elif values:
        numbers = np.array(values, dtype=float)
        summary.bars, summary.figures = _histogram(question, numbers), _figures(question, numbers)
    return summary


def _figures(question: Question, numbers: np.ndarray) -> list[tuple[str, str]]:
    spread = numbers.std(ddof=1) if len(numbers) > 1 else math.nan
    names = (_("Mean"), _("SD"), _("Median"), _("Least"), _("Most"))
    values = (numbers.mean(), spread, np.median(numbers), numbers.min(), numbers.max())
    return [(name, figure(question, float(value))) for name, value in zip(names, values, strict=True)]


def _mean_places(cell: Cell, rankings: list[list[str]]) -> list[Bar]:
    counts, sums = Counter[str](), Counter[str]()
    for ranking, times in Counter(map(tuple, rankings)).items():
        for place, choice in enumerate(ranking, 1):
            counts[choice] += times
            sums[choice] += place * times
    means = sorted((sums[choice] / counts[choice], choice) for choice in counts)
    last = len(cell.labels)
    return [
        Bar(cell.labels[choice], counts[choice], (last + 1 - mean) / last, _("mean place %.2f") % mean)
        for mean, choice in means
    ]


def _histogram(question: Question, numbers: np.ndarray) -> list[Bar]:
    """Each bin holds its lower edge; the last holds both."""
    distinct, counts = np.unique(numbers, return_counts=True)
    if question.type in (Kind.NUMBER, Kind.SLIDER, Kind.TIMER) and len(distinct) <= BINS + 1:
        labels = [figure(question, value) for value in distinct]
    else:
        least, most = limits_of(question) if question.type != Kind.TIMER else (None, None)
        ends = (distinct[0] if least is None else least, distinct[-1] if most is None else most)
        is_percent = question.type == Kind.PROBABILITY
        low, high = (0, 1) if is_percent else ends
        edges = np.linspace(float(low), float(high), BINS + 1).round(10)
        counts = np.histogram(numbers, edges)[0]
        names = [f"{edge:.0%}" if is_percent else figure(question, edge) for edge in edges]
        labels = [
            _("%(from)s to under %(to)s") % {"from": names[at], "to": names[at + 1]} for at in range(BINS - 1)
        ]
        labels.append(_("%(from)s to %(to)s") % {"from": names[-2], "to": names[-1]})
    return [Bar(label, int(count), count / len(numbers)) for label, count in zip(labels, counts, strict=True)]
