"""Choosing a recipe on the validation split, one setting at a time, each time keeping the best so far."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from botengine.forecaster.backtesting import Attempt, attempt_all, schedule, scores_of, warnings_about
from botengine.forecaster.cases import VALIDATION, Case
from botengine.forecaster.ensembles import ENSEMBLES
from botengine.forecaster.pipeline import Forecaster
from botengine.forecaster.prompting import Prompts
from botengine.forecaster.recipe import Recipe
from studies.errors import Refused
from studies.progress import Progress, ignore_progress

ARTICLE_COUNTS = (5, 10, 15, 20)
LEAST_COVERAGE = 0.75
"""Of the best coverage in its round. A choice that answers less often than this is not ranked."""

Choices = Mapping[str, Sequence[Any]]


def usual_choices(prompts: Prompts) -> dict[str, list[Any]]:
    """In the order of the pipeline's stages, so that a later round reuses an earlier one's calls."""
    return {
        "query_prompts": [(name,) for name in prompts.variants("queries")],
        "summary_prompt": prompts.variants("summary"),
        "articles": list(ARTICLE_COUNTS),
        "reasoning_prompts": [(name,) for name in prompts.variants("reasoning")],
        "ensemble": list(ENSEMBLES),
    }


def sweep(
    forecaster: Forecaster,
    recipe: Recipe,
    cases: Sequence[Case],
    choices: Choices,
    training_cutoff: date | None = None,
    on: date | None = None,
    limit: int | None = None,
    report: Progress = ignore_progress,
) -> dict[str, Any]:
    days = schedule(cases, VALIDATION, on, limit)
    # The value in use comes first, so that it wins a tie.
    rounds = {name: list(dict.fromkeys([getattr(recipe, name), *values])) for name, values in choices.items()}
    for name, values in rounds.items():
        for value in values:
            replace(recipe, **{name: value}).require_prompts(forecaster.prompts)
    total, rows, best = sum(map(len, rounds.values())), [], []
    done = 0
    for name, values in rounds.items():
        runs = []
        for value in values:
            runs.append(attempt_all(forecaster, replace(recipe, **{name: value}), days))
            report((done := done + 1) / total)
        briers, compared = _briers_in_common(runs)
        winner = briers.index(min(brier for brier in briers if brier is not None))
        recipe, best = replace(recipe, **{name: values[winner]}), runs[winner]
        rows += [
            {
                "setting": name,
                "value": "+".join(value) if isinstance(value, tuple) else value,
                "failures": len(run) - len(_answered(run)),
                "compared": compared,
                "brier": brier,
                "chosen": position == winner,
            }
            for position, (value, run, brier) in enumerate(zip(values, runs, briers, strict=True))
        ]
    return {
        "model": forecaster.model.name,
        "questions": len({case.problem.id for case, _day in days}),
        "forecasts": len(days),
        "warnings": warnings_about(best, training_cutoff),
        "trials": rows,
        "recipe": asdict(recipe),
    }


def _answered(run: Sequence[Attempt]) -> set[int]:
    return {position for position, attempt in enumerate(run) if attempt.working.probability is not None}


def _briers_in_common(runs: Sequence[Sequence[Attempt]]) -> tuple[list[float | None], int]:
    """Scored on what all of them answered, so that failing on hard questions is no way to win."""
    answered = [_answered(run) for run in runs]
    needed = LEAST_COVERAGE * max(map(len, answered))
    common = sorted(set.intersection(*(each for each in answered if len(each) >= needed)))
    if not common:
        raise Refused(_("The model gave too few probabilities on the validation split to compare recipes."))
    briers = []
    for run, own in zip(runs, answered, strict=True):
        attempts = [run[position] for position in common] if len(own) >= needed else []
        scores = scores_of(attempts, [attempt.working.probability for attempt in attempts])
        briers.append(round(scores["brier"], 9) if scores else None)
    return briers, len(common)
