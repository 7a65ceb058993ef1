"""Before against after, for the people who answered the same question twice."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from surveys.cells import Cell
from surveys.definition import NUMERIC, Kind
from surveys.models import Administration
from surveys.reading import cells_in
from surveys.summaries import figure

GRID = 25
_NUMBERED = re.compile(r"(q|qid)[\d._]+", re.IGNORECASE)
Answers = dict[int, dict[str, Any]]


def _identity(cell: Cell) -> tuple[object, ...]:
    """A name such as q3 says nothing, so such questions match by their wording."""
    question = cell.question
    name = cell.wording if _NUMBERED.fullmatch(question.column) else question.column
    return name, cell.part, cell.round, question.type, tuple(cell.labels.values())


def matching_cells(before: Administration, after: Administration) -> list[tuple[Cell, Cell]]:
    def comparable(cell: Cell) -> bool:
        question = cell.question
        return not cell.other and (
            question.takes_one or (question.type in NUMERIC and question.type != Kind.TIMER)
        )

    later = {_identity(cell): cell for cell in cells_in(after) if comparable(cell)}
    return [
        (cell, later[key])
        for cell in cells_in(before)
        if comparable(cell) and (key := _identity(cell)) in later
    ]


def answers_by_person(administration: Administration) -> Answers:
    return dict(
        administration.responses.order_by("participant__number").values_list("participant__number", "answers")
    )


@dataclass
class Comparison:
    cell: Cell
    pairs: list[tuple[int, float, float]]
    """Each person's number, and their answer before and after. A choice is given by its code in the first survey."""

    @cached_property
    def _values(self) -> np.ndarray:
        return np.array(self.pairs, dtype=float).reshape(-1, 3)[:, 1:]

    @cached_property
    def changes(self) -> np.ndarray:
        return self._values[:, 1] - self._values[:, 0]

    @property
    def is_ordered(self) -> bool:
        return self.cell.question.type != Kind.SINGLE

    @property
    def counts(self) -> dict[str, int]:
        rose, fell = int((self.changes > 0).sum()), int((self.changes < 0).sum())
        return {"rose": rose, "fell": fell, "changed": rose + fell, "same": len(self.pairs) - rose - fell}

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% t interval of the mean change."""
        from scipy.special import stdtrit

        people = len(self.pairs)
        if people < 2:
            return None
        margin = stdtrit(people - 1, 0.975) * self.changes.std(ddof=1) / math.sqrt(people)
        return float(self.changes.mean() - margin), float(self.changes.mean() + margin)

    @property
    def figures(self) -> dict[str, str]:
        question, (before, after) = self.cell.question, self._values.mean(axis=0)
        low, high = self.interval or (math.nan, math.nan)
        signed = {"change": after - before, "low": low, "high": high}
        changes = {name: figure(question, value, "+").removesuffix("%") for name, value in signed.items()}
        return {"before": figure(question, before), "after": figure(question, after), **changes}

    @property
    def chart(self) -> dict[str, Any]:
        """Dots in a square of side 100. People who are close together share one, which is larger."""
        question = self.cell.question
        ends = (
            [0, 1] if question.type == Kind.PROBABILITY else list(question.codes().values()) or self._values
        )
        least, most = float(np.min(ends)), float(np.max(ends))
        spots = np.rint((self._values - least) / ((most - least) or 1) * GRID) * 100 // GRID
        counts = Counter(map(tuple, spots.astype(int).tolist()))
        largest = max(3, *counts.values())
        dots = [
            (x, 100 - y, f"{1 + 3.5 * math.sqrt(count / largest):.1f}") for (x, y), count in counts.items()
        ]
        names = [figure(question, end).replace(".0%", "%") for end in (least, most)]
        return {"dots": dots, "least": names[0], "most": names[1]}


def compare(first: Cell, second: Cell, before: Answers, after: Answers) -> Comparison:
    pairs = [
        (person, one, other)
        for person, answers in before.items()
        if (one := answers.get(first.key)) is not None
        and (other := after.get(person, {}).get(second.key)) is not None
    ]
    if first.question.choices:
        codes = first.question.codes()
        later_codes = dict(zip(second.labels, codes.values(), strict=True))
        pairs = [(person, codes[one], later_codes[other]) for person, one, other in pairs]
    return Comparison(first, pairs)
