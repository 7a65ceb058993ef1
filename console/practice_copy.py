"""Copying an event, with all that it needs, into a practice study; and throwing old copies away."""

from datetime import timedelta
from typing import Any, TypeVar

import numpy as np
from django.db import models, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from console.models import Rehearsal
from console.pacing import REST_BESIDE_A_SERVER, in_slices
from console.practice import CONSENT
from console.scripted import opening_prices
from markets.event_day.copying import copy_design
from markets.lifecycle import publish_event
from markets.models import Event, EventState, Order, PricePoint, Question, QuestionKind, Resolution, Trade
from markets.questions import discard_papers
from participants.consent import current_form, save_form
from participants.protocol import protocol_of
from studies.jobs import start_job, unfinished_jobs
from studies.models import Job, Study, User
from surveys.models import Administration

_Row = TypeVar("_Row", bound=models.Model)

KEPT_REHEARSALS = 5
KEEP_UNFINISHED_FOR = timedelta(hours=6)
ROWS_PER_DELETE = 300


def _clone(row: _Row, **changes: Any) -> _Row:
    fields = [field for field in row._meta.concrete_fields if not field.primary_key]
    values = {field.attname: getattr(row, field.attname) for field in fields if field.name not in changes}
    return type(row)._default_manager.create(**values, **changes)


@transaction.atomic
def practice_copy(
    source: Event, seed: int, uses_recorded_outcomes: bool = False, secret: str = "", **changes: Any
) -> Event:
    """The copy is taking sign-ups. It shares no row with the real study, so it can hold nothing back there."""
    real = source.study
    name = _("Rehearsal: %s") % real.name
    study = _clone(real, name=name[:200], is_practice=True, copy_of=real.copy_of or real, closed_at=None)
    _clone(protocol_of(real), study=study)
    if form := current_form(real):
        _clone(form, study=study)
    else:
        save_form(study, CONSENT, by=None)
    originals = source.questions
    recorded = Resolution.objects.filter(question__in=originals if uses_recorded_outcomes else [])
    outcomes = {each.question_id: each for each in recorded if each.outcome is not None}
    random, questions = np.random.default_rng([seed, 2]), []
    for original in originals:
        question = _clone(original, study=study, begins_at=None, closes_at=None, outcome_is_public=False)
        resolution = outcomes.get(original.pk) or _made_up(question, random)
        _clone(resolution, question=question, reveal_at=timezone.now())
        questions.append(question)
    for survey in ("pre_instrument", "post_instrument"):
        instrument = getattr(source, survey)
        changes[survey] = instrument and _clone(instrument, study=study)
    copy = copy_design(source, questions, by=None, study=study, seed=seed, **changes)
    publish_event(copy, by=None, rehearsal_secret=secret)
    return copy


def _made_up(question: Question, random: np.random.Generator) -> Resolution:
    prices = opening_prices(question)
    outcome = int(random.choice(len(prices), p=prices))
    value = None
    if question.kind == QuestionKind.NUMBER and outcome:
        value = question.bins.ends(outcome, outcome)[0]
    return Resolution(outcome=outcome, value=value)


def finished_rehearsals(source: Event) -> QuerySet[Rehearsal]:
    return source.rehearsals.filter(previewer=None, copy__state=EventState.SETTLED).order_by("-pk")


def stale_copies(source: Event) -> QuerySet[Rehearsal]:
    """In this event's study: ended previews, runs that were cut off, and all but this event's latest runs."""
    is_old = Q(created_at__lt=timezone.now() - KEEP_UNFINISHED_FOR)
    is_unfinished = Q(previewer__isnull=False) | ~Q(copy__state=EventState.SETTLED)
    surplus = list(finished_rehearsals(source).values_list("pk", flat=True)[KEPT_REHEARSALS:])
    return Rehearsal.objects.filter(
        Q(source=None) | (is_old & is_unfinished) | Q(pk__in=surplus),
        copy__study__copy_of=source.study.copy_of_id or source.study_id,
    )


def tidy_later(source: Event, by: User | None, once_there_are: int = 1) -> None:
    pending = unfinished_jobs(discard_stale_copies, source.study)
    if stale_copies(source).count() >= once_there_are and not pending.exists():
        start_job(discard_stale_copies, _("Removing old rehearsals"), source.study, by, event_id=source.pk)


def discard_stale_copies(job: Job, event_id: int) -> None:
    if source := Event.objects.filter(pk=event_id).first():
        for study in Study.objects.filter(events__rehearsal__in=stale_copies(source)):
            _discard(study)


def _discard(study: Study) -> None:
    """The large tables go first, a little at a time. A practice ledger is not a record that must be kept."""
    # With a fast clock, beat leaves the event alone while its rows disappear.
    study.events.update(has_fast_clock=True, opened_at=None)
    for model, path in (
        (Trade, "market__event__study"),
        (Order, "event__study"),
        (PricePoint, "market__event__study"),
    ):
        ids = list(model._base_manager.filter(**{path: study}).values_list("pk", flat=True))
        starts = range(0, len(ids), ROWS_PER_DELETE)
        batches = (model._base_manager.filter(pk__in=ids[at : at + ROWS_PER_DELETE]) for at in starts)
        in_slices(batches, lambda rows: rows.delete(), REST_BESIDE_A_SERVER)
    with transaction.atomic():
        discard_papers(list(study.questions.values_list("paper", flat=True)))
        study.events.all().delete()
        Administration.objects.filter(instrument__study=study).delete()
        study.delete()
