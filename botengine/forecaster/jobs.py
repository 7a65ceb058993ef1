"""The forecaster's slow jobs. Each is safe to repeat, since finished calls are cached."""

from contextlib import AbstractContextManager
from dataclasses import asdict
from datetime import date
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from botengine.forecaster.backtesting import attempt_all, schedule, summarise
from botengine.forecaster.cases import Case, read_cases
from botengine.forecaster.chat import ChatModel
from botengine.forecaster.keys import unseal
from botengine.forecaster.ledgers import StudyLedger
from botengine.forecaster.local_model import LocalModel
from botengine.forecaster.models import Forecast, Setup, Trial, TrialKind
from botengine.forecaster.pipeline import Forecaster, Task
from botengine.forecaster.problem import Problem, problem_of_claim, problem_of_spec
from botengine.forecaster.prompting import Prompts
from botengine.forecaster.recipe import Recipe, recipe_from
from botengine.forecaster.sources.article import Article
from botengine.forecaster.standing import forecastable, wording_of
from botengine.forecaster.sweeping import sweep, usual_choices
from botengine.forecaster.working import Working
from markets.models import Question
from studies.errors import Refused
from studies.models import Job, Study

ROWS_AT_ONCE = 50


def active_setup(study: Study | None) -> Setup:
    setup = Setup.objects.filter(study=study, is_on=True).first()
    if setup is None:
        raise Refused(_("The forecaster is off. Set up a model first."))
    return setup


def _model(setup: Setup) -> ChatModel:
    from botengine.forecaster.server_model import ServerModel

    if setup.server:
        return ServerModel(
            setup.server,
            setup.model,
            setup.input_price_micros or 0,
            setup.output_price_micros or 0,
            unseal(setup.sealed_key),
            setup.thinks,
            settings.FORECASTER_PRIVATE_SERVERS,
        )
    if setup.model not in settings.FORECASTER_LOCAL_MODELS:
        raise Refused(_('The operator has not listed "%s" in FORECASTER_LOCAL_MODELS.') % setup.model)
    return LocalModel(setup.model)


def _forecaster(setup: Setup) -> AbstractContextManager[Forecaster]:
    from botengine.forecaster.assembling import assemble

    documents = [
        Article("documents", each.title, str(each.published), each.text, each.url)
        for each in setup.study.forecaster_documents.order_by("pk")
    ]
    concurrency = setup.concurrency if setup.server else 1
    return assemble(
        _model(setup), Prompts(setup.prompts), documents, StudyLedger(setup.study_id), concurrency
    )


def _problem(question: Question, recipe: Recipe) -> tuple[Problem, list[str]]:
    """The question as the model will see it, and any trouble in reading its paper."""
    if not question.is_claim:
        return problem_of_spec(question.as_spec()), []
    if not question.paper or "paper" not in recipe.sources:
        return problem_of_claim(question.as_claim()), []
    from botengine.features.paper_text import read_pdf

    try:
        with question.paper.open("rb") as file:
            return problem_of_claim(question.as_claim(), read_pdf(file, _("The paper")).text), []
    except Refused as refusal:
        return problem_of_claim(question.as_claim()), [str(refusal)]


def _row(study: Study, working: Working, **fields: Any) -> Forecast:
    own = {
        "title": working.question,
        "model": working.model,
        "cutoff": working.cutoff,
        "probability": working.probability,
        "failure": working.failure,
        "articles": len(working.articles_used),
        "cost_micros": working.cost_micros,
        "working": asdict(working),
    }
    return Forecast(study=study, **(own | fields))


def forecast_questions(job: Job, ids: list[int], cutoff: str) -> str:
    setup = active_setup(job.study)
    study, recipe, day = setup.study, recipe_from(setup.recipe), date.fromisoformat(cutoff)
    made = study.model_forecasts.filter(made_at__gte=job.created_at, cutoff=day, question__isnull=False)
    questions = list(forecastable(study).filter(pk__in=ids).exclude(pk__in=made.values("question")))
    problems = [_problem(question, recipe) for question in questions]
    address = reverse("forecaster", args=[study.pk])
    with _forecaster(setup) as forecaster:
        plans = [forecaster.plan(Task(problem, day, day, recipe)) for problem, _troubles in problems]
        for done, (position, working) in enumerate(forecaster.caller.finish(plans), 1):
            question = questions[position]
            working.troubles += problems[position][1]
            if study.questions.filter(pk=question.pk).exists():
                forecast = _row(study, working, question=question, wording=wording_of(question))
                forecast.save()
                address = forecast.get_absolute_url() if len(ids) == 1 else address
            job.report(done / len(plans))
    return address


def cases_of(trial: Trial) -> list[Case]:
    resolutions = bytes(trial.resolutions)
    return read_cases(
        bytes(trial.questions), trial.name, resolutions, trial.resolutions_name, trial.are_claims
    )


def run_trial(job: Job, trial_id: int) -> str:
    setup = active_setup(job.study)
    trial = setup.study.forecaster_trials.filter(pk=trial_id).first()
    if trial is None:
        raise Refused(_("It was deleted before it could run."))
    cases, recipe = cases_of(trial), recipe_from(setup.recipe)
    with _forecaster(setup) as forecaster:
        if trial.kind == TrialKind.SWEEP:
            choices = usual_choices(forecaster.prompts)
            trial.report = sweep(
                forecaster, recipe, cases, choices, setup.training_cutoff, trial.on, trial.limit, job.report
            )
        else:
            attempts = attempt_all(
                forecaster, recipe, schedule(cases, trial.split, trial.on, trial.limit), job.report
            )
            trial.report = summarise(attempts, cases, setup.training_cutoff) | {"recipe": asdict(recipe)}
            rows = [_row(setup.study, each.working, trial=trial) for each in attempts]
            for row, attempt in zip(rows, attempts, strict=True):
                row.working = attempt.as_json()
            trial.forecasts.all().delete()
            # A few at a time, so that no transaction holds up a tick.
            for start in range(0, len(rows), ROWS_AT_ONCE):
                Forecast.objects.bulk_create(rows[start : start + ROWS_AT_ONCE])
    trial.save(update_fields=["report"])
    return trial.get_absolute_url()
