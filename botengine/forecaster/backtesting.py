"""Forecasting resolved questions as of past dates, and scoring that against the crowd."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from botengine.forecaster.cases import DATES, TRAIN, Case, in_split
from botengine.forecaster.pipeline import Forecaster, Task
from botengine.forecaster.recipe import Recipe
from botengine.forecaster.working import Working
from markets import scoring
from studies.errors import Refused
from studies.money import UNIT
from studies.progress import Progress, ignore_progress

CROWD_WEIGHT = 0.8
MANY_ARTICLES = 5
COLUMNS = {
    "forecaster": gettext_lazy("Forecaster"),
    "crowd": gettext_lazy("Crowd"),
    "blend": gettext_lazy("Blend"),
    "base_rate": gettext_lazy("Base rate"),
}


@dataclass(frozen=True)
class Attempt:
    case: Case
    day: date
    working: Working

    @property
    def crowd(self) -> float | None:
        return self.case.crowd_on(self.day)

    def as_json(self) -> dict[str, Any]:
        return {
            **asdict(self.working),
            "outcome": self.case.outcome,
            "crowd": self.crowd,
            "split": self.case.split,
        }


def _is_uncertain(attempt: Attempt) -> bool:
    return attempt.crowd is not None and 0.3 <= attempt.crowd <= 0.7


def _is_early(attempt: Attempt) -> bool:
    return attempt.case.is_early(attempt.day)


def _is_well_read(attempt: Attempt) -> bool:
    return len(attempt.working.articles_used) >= MANY_ARTICLES


SELECTIONS: dict[str, tuple[Any, list[Callable[[Attempt], bool]]]] = {
    "all": (gettext_lazy("All"), []),
    "with_crowd": (gettext_lazy("With a crowd value"), [lambda attempt: attempt.crowd is not None]),
    "uncertain_crowd": (gettext_lazy("Crowd between .3 and .7"), [_is_uncertain]),
    "early": (gettext_lazy("Early dates"), [_is_early]),
    "many_articles": (gettext_lazy("Five or more articles"), [_is_well_read]),
    "all_three": (gettext_lazy("All three"), [_is_uncertain, _is_early, _is_well_read]),
}


def schedule(
    cases: Sequence[Case], split: str, on: date | None, limit: int | None
) -> list[tuple[Case, date]]:
    resolved = in_split(cases, split)
    if not resolved:
        raise Refused(_('No question in the "%s" split has an outcome.') % split)
    dated = [case for case in resolved if case.dates(on)][:limit]
    if not dated:
        raise Refused(
            _("No question has a day to forecast on. Give opening and closing dates, or one date for all.")
        )
    return [(case, day) for case in dated for day in case.dates(on)]


def attempt_all(
    forecaster: Forecaster,
    recipe: Recipe,
    days: Sequence[tuple[Case, date]],
    report: Progress = ignore_progress,
) -> list[Attempt]:
    # It reads up to the evening before: a question may resolve, and be reported, on the day itself.
    tasks = [Task(case.problem, day, day - timedelta(1), recipe) for case, day in days]
    workings = forecaster.forecast(tasks, report)
    return [Attempt(case, day, working) for (case, day), working in zip(days, workings, strict=True)]


def scores_of(attempts: Sequence[Attempt], forecasts: Sequence[float | None]) -> dict[str, Any] | None:
    """Each question's mean over its dates, then the mean over questions. None unless every forecast exists."""
    if not attempts or None in forecasts:
        return None
    cases = {attempt.case.problem.id: attempt.case for attempt in attempts}
    rows: dict[str, list[float | None]] = {key: [] for key in cases}
    for attempt, forecast in zip(attempts, forecasts, strict=True):
        rows[attempt.case.problem.id].append(forecast)
    grid = np.array([row + [None] * (DATES - len(row)) for row in rows.values()], dtype=float)
    scores = scoring.score(
        grid, [case.outcome for case in cases.values()], [case.group for case in cases.values()]
    )
    return {
        "brier": scores.brier,
        "brier_interval": scores.intervals.get("brier"),
        "accuracy": scores.accuracy,
    }


def _selection(attempts: Sequence[Attempt], base_rate: float | None) -> dict[str, Any]:
    own, crowd = [each.working.probability for each in attempts], [each.crowd for each in attempts]
    blend = [
        None if mine is None or theirs is None else CROWD_WEIGHT * theirs + (1 - CROWD_WEIGHT) * mine
        for mine, theirs in zip(own, crowd, strict=True)
    ]
    return {
        "questions": len({each.case.problem.id for each in attempts}),
        "forecasts": len(attempts),
        "forecaster": scores_of(attempts, own),
        "crowd": scores_of(attempts, crowd),
        "blend": scores_of(attempts, blend),
        "base_rate": scores_of(attempts, [base_rate] * len(attempts)),
    }


def table_of(selections: dict[str, Any]) -> list[tuple[str, int, list[Any]]]:
    """For people: each selection's label, its questions, and its scores in the order of COLUMNS."""
    return [
        (str(label), row["questions"], [row[column] for column in COLUMNS])
        for name, (label, _rules) in SELECTIONS.items()
        if (row := selections.get(name)) and (name != "with_crowd" or row != selections["all"])
    ]


def warnings_about(attempts: Sequence[Attempt], training_cutoff: date | None) -> list[str]:
    cases = {attempt.case.problem.id: attempt.case for attempt in attempts}.values()
    ends = [case.ends for case in cases]
    warnings = []
    if training_cutoff is None:
        warnings.append(_("The model's training cut-off was not given, so it may have seen these outcomes."))
    else:
        if seen := sum(end <= training_cutoff for end in ends if end):
            warnings.append(
                _(
                    "Resolved before the model's training cut-off, so it may know the outcome: %(n)d of %(all)d."
                )
                % {"n": seen, "all": len(ends)}
            )
        if unknown := ends.count(None):
            warnings.append(_("Questions with no date to check against the training cut-off: %d.") % unknown)
    troubles = Counter(trouble for attempt in attempts for trouble in attempt.working.troubles)
    return warnings + [
        _("%(trouble)s (forecasts affected: %(count)d)") % {"trouble": trouble, "count": count}
        for trouble, count in troubles.most_common(5)
    ]


def summarise(
    attempts: Sequence[Attempt], cases: Sequence[Case], training_cutoff: date | None
) -> dict[str, Any]:
    """Failed forecasts are counted, and left out for the crowd too, so that every column has the same cases."""
    made = [attempt for attempt in attempts if attempt.working.probability is not None]
    known = [case.outcome or 0 for case in in_split(cases, TRAIN)]
    base_rate = sum(known) / len(known) if known else None
    return {
        "model": attempts[0].working.model,
        "questions": len({attempt.case.problem.id for attempt in attempts}),
        "forecasts": len(attempts),
        "failures": len(attempts) - len(made),
        "base_rate": base_rate,
        "cost": sum(attempt.working.cost_micros for attempt in attempts) / UNIT,
        "warnings": warnings_about(attempts, training_cutoff),
        "selections": {
            name: _selection([each for each in made if all(rule(each) for rule in rules)], base_rate)
            for name, (_label, rules) in SELECTIONS.items()
        },
    }
