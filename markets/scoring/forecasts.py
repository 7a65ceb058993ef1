"""Several forecasters' yes/no forecasts of the same cases, and the table that they are read from."""

from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from markets.scoring.binary import Scores, baselines, score
from markets.scoring.bootstrap import Floats
from markets.scoring.comparison import Comparison, compare, with_halves
from studies.errors import Refused
from studies.tables import cells
from studies.tables.reader import Row, Table

REQUIRED_COLUMNS = ("id", "outcome")
MAX_FORECASTERS = 50
_NOT_FORECASTERS = {*REQUIRED_COLUMNS, "doi", "paper", "event", "title", "notes"}
_NO_FORECAST = {"no forecast", "-", "–", "—", "."}


@dataclass(frozen=True)
class Forecasts:
    """A case is one question in one event."""

    questions: list[str]
    papers: list[str]
    outcomes: Floats
    by_forecaster: dict[str, Floats]
    empty_as_half: bool = False
    seed: int = 0
    absences: dict[str, list[int]] = field(default_factory=dict)
    """The cases in events that a forecaster took no part in. These never count as 0.5."""
    unresolved: int = 0
    """Cases left out for want of an outcome."""
    ignored_columns: list[str] = field(default_factory=list)

    def counted(self, forecaster: str) -> Floats:
        forecasts = self.by_forecaster[forecaster].copy()
        if self.empty_as_half:
            present = self._present(forecaster)
            forecasts[present] = with_halves(forecasts[present])
        return forecasts

    def _present(self, *forecasters: str) -> list[int]:
        absent = {case for name in forecasters for case in self.absences.get(name, ())}
        return [case for case in range(len(self.outcomes)) if case not in absent]

    def scores(self) -> dict[str, Scores]:
        """Coverage is always that of the forecasts really made."""
        return {
            name: replace(
                self._score(self.counted(name)),
                coverage=float(np.isfinite(given[self._present(name)]).mean()),
            )
            for name, given in self.by_forecaster.items()
        }

    def baseline_scores(self) -> dict[str, Scores]:
        return {name: self._score(forecasts) for name, forecasts in baselines(self.outcomes).items()}

    def _score(self, forecasts: Floats) -> Scores:
        return score(forecasts, self.outcomes, self.papers, seed=self.seed)

    def all_pairs(self) -> list[tuple[str, str]]:
        return list(combinations(self.by_forecaster, 2))

    def compare(self, first: str, second: str) -> Comparison:
        both = self._present(first, second)
        a, b = self.by_forecaster[first][both], self.by_forecaster[second][both]
        questions, papers = [self.questions[at] for at in both], [self.papers[at] for at in both]
        return compare(a, b, self.outcomes[both], questions, papers, self.empty_as_half, self.seed)


def _forecast(text: str) -> float | None:
    return None if text.lower() in _NO_FORECAST else cells.probability(text)


def _is_prose(table: Table, column: str) -> bool:
    """A column of words, such as a discipline. One that holds any number is meant as a forecaster's."""
    texts = {text for row in table.rows if (text := row.get(column, str))}
    for text in texts:
        try:
            cells.number(text)
        except cells.Ambiguous:
            return False
        except ValueError:
            continue
        return False
    return any(text.lower() not in _NO_FORECAST for text in texts)


def _outcome(text: str) -> bool | None:
    return None if text.lower() in ("annulled", "unresolved") else cells.yes_no(text)


def _resolved(table: Table) -> list[tuple[Row, bool]]:
    found = []
    known: dict[str, bool] = {}
    for row in table.rows:
        if not row.text("id"):
            row.refuse("it has no id")
        outcome = row.get("outcome", _outcome)
        if outcome is not None:
            if known.setdefault(row.text("id"), outcome) != outcome:
                row.refuse(f'"{row.text("id")}" has the other outcome in an earlier row')
            found.append((row, outcome))
    if not found:
        raise Refused(f"{table.name} has no row with an outcome, so there is nothing to score.")
    return found


def read_forecasts(table: Table, empty_as_half: bool = False, seed: int = 0) -> Forecasts:
    """`id`, `outcome`, perhaps `doi` or `paper`, and a column of probabilities for each forecaster."""
    others = [column for column in table.headings if column not in _NOT_FORECASTERS]
    columns = [column for column in others if not _is_prose(table, column)]
    if not 1 <= len(columns) <= MAX_FORECASTERS:
        raise Refused(
            f"{table.name} needs 1 to {MAX_FORECASTERS} columns of probabilities beside id and outcome, "
            f"one for each forecaster. It has {len(columns)}."
        )
    rows, outcomes = zip(*_resolved(table), strict=True)
    return Forecasts(
        questions=[row.text("id") for row in rows],
        papers=[row.get("doi", cells.doi) or row.get("paper", str) or f"id {row.text('id')}" for row in rows],
        outcomes=np.array(outcomes, dtype=float),
        by_forecaster={
            table.headings[column]: np.array([row.get(column, _forecast) for row in rows], dtype=float)
            for column in columns
        },
        empty_as_half=empty_as_half,
        seed=seed,
        unresolved=len(table.rows) - len(rows),
        ignored_columns=[table.headings[column] for column in others if column not in columns],
    )
