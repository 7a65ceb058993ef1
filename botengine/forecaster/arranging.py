"""What a study's staff can do with its forecaster. The work itself is in `jobs`."""

from collections.abc import Sequence
from datetime import date

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from botengine.forecaster import jobs
from botengine.forecaster.models import Part, Setup, Trial
from botengine.forecaster.prompting import Prompts, check_prompt, shipped_prompts
from botengine.forecaster.recipe import Recipe, recipe_from
from markets.lifecycle import require_state
from markets.locks import lock_event
from markets.models import EventState, Question
from studies.errors import Refused
from studies.jobs import start_job
from studies.models import Job, Study, User
from studies.trail import record


def start_forecasts(study: Study, questions: Sequence[Question], cutoff: date | None, by: User) -> Job:
    jobs.active_setup(study)
    if not questions:
        raise Refused(_("Every question here has a forecast already."))
    today = timezone.localdate()
    if cutoff and cutoff > today:
        raise Refused(_("The cut-off cannot be in the future."))
    record(study, by, "model forecasts started", questions=len(questions))
    ids = [question.pk for question in questions]
    return start_job(
        jobs.forecast_questions, _("Forecasting"), study, by, ids=ids, cutoff=str(cutoff or today)
    )


def start_trial(trial: Trial, by: User) -> Job:
    jobs.active_setup(trial.study)
    if trial.report is not None:
        raise Refused(_("This one has finished."))
    if not trial.pk:
        trial.save()
    record(trial.study, by, "model trial started", trial=trial.pk)
    return start_job(jobs.run_trial, trial.get_kind_display(), trial.study, by, trial_id=trial.pk)


def save_recipe(setup: Setup, recipe: Recipe, by: User) -> None:
    recipe.require_prompts(Prompts(setup.prompts))
    setup.recipe = vars(recipe)
    setup.save(update_fields=["recipe"])
    record(setup.study, by, "model recipe saved")


def save_prompt(setup: Setup, name: str, text: str, by: User) -> None:
    """Empty text restores a shipped prompt, and removes an added one."""
    prompts = {other: kept for other, kept in setup.prompts.items() if other != name}
    if text and text != shipped_prompts().get(name):
        check_prompt(name, text)
        prompts[name] = text
    try:
        recipe_from(setup.recipe).require_prompts(Prompts(prompts))
    except Refused:
        raise Refused(_("The method uses this prompt. Choose another there first.")) from None
    setup.prompts = prompts
    setup.save(update_fields=["prompts"])
    record(setup.study, by, "model prompt saved", prompt=name)


@transaction.atomic
def save_part(part: Part, by: User) -> None:
    lock_event(part.event)
    require_state(part.event, EventState.DRAFT, EventState.SCHEDULED)
    part.save()
    record(part.event.study, by, "model's part saved", event=part.event_id, role=part.role)
