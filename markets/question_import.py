"""Bringing yes/no, category and number questions into a study."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils.translation import gettext as _

from markets.forecastbench import QuestionSet
from markets.models import Question, Resolution
from markets.question_table import Answer, questions_in
from markets.questions import revise_question
from markets.resolving import resolve
from markets.specs import QuestionSpec
from studies.errors import Refused
from studies.models import Study, User
from studies.tables.reader import Table
from studies.trail import record


@dataclass
class Imported:
    added: list[Question] = field(default_factory=list)
    known: list[Question] = field(default_factory=list)
    outcomes: int = 0

    def __str__(self) -> str:
        counts = {"added": len(self.added), "known": len(self.known), "outcomes": self.outcomes}
        return _("New questions: %(added)d. Already here: %(known)d. Outcomes: %(outcomes)d.") % counts


@transaction.atomic
def import_question_table(study: Study, table: Table, by: User | None) -> Imported:
    """Where an id is known, the row's cells that are not empty replace what was there."""
    known = {question.key: question for question in study.questions.select_related("resolution")}
    specs = {key: question.as_spec() for key, question in known.items() if not question.is_claim}
    return _store(study, known, questions_in(table, specs, ZoneInfo(study.time_zone)), by, is_public=False)


@transaction.atomic
def import_forecastbench(
    study: Study, question_set: QuestionSet, by: User | None, with_series: bool, opens_at_crowd: bool
) -> Imported:
    """A known question keeps its wording, since later sets repeat it, and takes only its outcome."""
    known = {question.key: question for question in study.questions.select_related("resolution")}
    incoming = []
    for entry in question_set.entries:
        spec = entry.spec
        if spec.key in known:
            spec = known[spec.key].as_spec()
        elif not (entry.is_market or with_series):
            continue
        elif opens_at_crowd and entry.crowd is not None:
            spec = replace(spec, prior_text=f"{entry.crowd:.4f}")
        incoming.append((spec, None if entry.outcome is None else Answer(entry.outcome)))
    return _store(study, known, incoming, by, is_public=True)


def _store(
    study: Study,
    known: dict[str, Question],
    incoming: Sequence[tuple[QuestionSpec, Answer | None]],
    by: User | None,
    is_public: bool,
) -> Imported:
    imported, resolutions = Imported(), []
    for spec, answer in incoming:
        imported.outcomes += answer is not None
        question = known.get(spec.key)
        if question is None:
            question = Question(study=study)
            question.set_spec(spec)
            imported.added.append(question)
            if answer:
                resolutions.append(Resolution(question=question, outcome=answer.outcome, value=answer.value))
        elif question.is_claim:
            raise Refused(_('A claim already has the id "%s". Nothing was imported.') % spec.key)
        else:
            imported.known.append(question)
            revise_question(question, spec)
            old = getattr(question, "resolution", None)
            if answer and (old is None or Answer(old.outcome, old.value) != answer):
                resolve(question, answer.outcome, by, value=answer.value)
        question.outcome_is_public |= is_public and answer is not None
    Question.objects.bulk_create(imported.added)
    Resolution.objects.bulk_create(resolutions)
    public = [question.pk for question in imported.known if question.outcome_is_public]
    study.questions.filter(pk__in=public).update(outcome_is_public=True)
    record(study, by, "questions imported", rows=len(incoming), new=len(imported.added))
    return imported
