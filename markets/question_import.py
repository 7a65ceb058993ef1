"""Bringing claims and other questions into a study. Where an id is known, its question is updated."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils.translation import gettext as _

from markets.claims import PARSERS, ClaimsTable
from markets.forecastbench import QuestionSet
from markets.models import Question, Resolution
from markets.question_table import Answer, questions_in
from markets.questions import revise_claim, revise_question
from markets.resolving import resolve, resolve_unused
from markets.specs import QuestionSpec, yes_no_prior
from studies.errors import Refused
from studies.models import Study, User
from studies.tables.reader import Table
from studies.trail import record

Incoming = Sequence[tuple[QuestionSpec, Answer | None]]

_IMPORTED_FIELDS = [
    each.name
    for each in Question._meta.concrete_fields
    if each.name not in ("id", "study", "key", "paper", "outcome_is_public")
]


@dataclass
class Imported:
    added: list[Question] = field(default_factory=list)
    known: list[Question] = field(default_factory=list)
    outcomes: int = 0

    def __str__(self) -> str:
        counts = {"added": len(self.added), "known": len(self.known), "outcomes": self.outcomes}
        return _("New questions: %(added)d. Already here: %(known)d. Outcomes: %(outcomes)d.") % counts


class _Batch:
    """A question that no event uses needs no lock or check, so all such are written together, by `save`."""

    def __init__(self, study: Study, by: User | None) -> None:
        self.study, self.by, self.imported = study, by, Imported()
        self.known = _known(study)
        self.used = set(study.questions.exclude(markets=None).values_list("key", flat=True))
        self.changed: list[Question] = []
        self._first_outcomes: list[Resolution] = []
        self._later_outcomes: list[Resolution] = []

    def add(self, question: Question, answer: Answer | None) -> None:
        self.imported.outcomes += answer is not None
        (self.imported.known if question.pk else self.imported.added).append(question)
        old = getattr(question, "resolution", None) if question.pk else None
        if answer is None or (old and Answer(old.outcome, old.value) == answer):
            return
        if question.key in self.used:
            resolve(question, answer.outcome, self.by, value=answer.value)
        else:
            waiting = self._later_outcomes if question.pk else self._first_outcomes
            waiting.append(Resolution(question=question, outcome=answer.outcome, value=answer.value))

    def save(self, action: str) -> Imported:
        added, known = self.imported.added, self.imported.known
        Question.objects.bulk_create(added)
        Question.objects.bulk_create(
            self.changed, update_conflicts=True, unique_fields=["pk"], update_fields=_IMPORTED_FIELDS
        )
        Resolution.objects.bulk_create(self._first_outcomes)
        resolve_unused(self.study, self._later_outcomes, self.by)
        record(self.study, self.by, action, rows=len(added) + len(known), new=len(added))
        return self.imported


def _known(study: Study) -> dict[str, Question]:
    return {question.key: question for question in study.questions.select_related("resolution")}


@transaction.atomic
def import_claims(study: Study, table: ClaimsTable, by: User | None) -> Imported:
    """The cells that are not empty replace what was there."""
    batch = _Batch(study, by)
    for claim, outcome, row in zip(table.claims, table.outcomes, table.source.rows, strict=True):
        if outcome not in (None, 0, 1):
            row.refuse(f'outcome "{row.text("outcome")}" must be yes, no or empty')
        question = batch.known.get(claim.id) or Question(study=study)
        if not question.is_claim:
            row.refuse(f'id "{claim.id}" belongs to a question that is not a claim')
        prior_text = row.text("prior") if row.get("prior", yes_no_prior) else question.prior_text
        old = question.as_claim()
        cells = {name: value for name in PARSERS if (value := getattr(claim, name)) not in ("", None)}
        # A prior is often a crowd's forecast, which the bots must not take for a feature of the paper.
        extras = old.extras | {name: value for name, value in claim.extras.items() if name != "prior"}
        revised = replace(old, **cells, extras=extras)
        if claim.id in batch.used:
            revise_claim(question, revised, prior_text)
        elif (revised, prior_text) != (old, question.prior_text):
            question.set_claim(revised)
            question.set_claim_prior(prior_text)
            if question.pk:
                batch.changed.append(question)
        batch.add(question, None if outcome is None else Answer(int(outcome)))
    return batch.save("claims imported")


def questions_from(study: Study, table: Table) -> Incoming:
    """The cells that are not empty replace what was there."""
    specs = {key: question.as_spec() for key, question in _known(study).items() if not question.is_claim}
    return questions_in(table, specs, ZoneInfo(study.time_zone))


@transaction.atomic
def import_questions(study: Study, incoming: Incoming, by: User | None) -> Imported:
    return _store(_Batch(study, by), incoming)


@transaction.atomic
def import_forecastbench(
    study: Study, question_set: QuestionSet, by: User | None, with_series: bool, opens_at_crowd: bool
) -> Imported:
    """A known question keeps its wording, since later sets repeat it, and takes only its outcome."""
    batch, incoming = _Batch(study, by), []
    for entry in question_set.entries:
        spec = entry.spec
        if spec.key in batch.known:
            spec = batch.known[spec.key].as_spec()
        elif not (entry.is_market or with_series):
            continue
        elif opens_at_crowd and entry.crowd is not None:
            spec = replace(spec, prior_text=f"{entry.crowd:.4f}")
        incoming.append((spec, None if entry.outcome is None else Answer(entry.outcome)))
    imported = _store(batch, incoming)
    resolved = [spec.key for spec, answer in incoming if answer]
    study.questions.filter(key__in=resolved).update(outcome_is_public=True)
    return imported


def _store(batch: _Batch, incoming: Incoming) -> Imported:
    for spec, answer in incoming:
        question = batch.known.get(spec.key)
        if question is None:
            question = Question(study=batch.study)
            question.set_spec(spec)
        elif question.is_claim:
            raise Refused(_('A claim already has the id "%s". Nothing was imported.') % spec.key)
        elif spec.key in batch.used or not spec.has_outcomes_of(question.as_spec()):
            revise_question(question, spec)
        elif spec != question.as_spec():
            question.set_spec(spec)
            batch.changed.append(question)
        batch.add(question, answer)
    return batch.save("questions imported")
