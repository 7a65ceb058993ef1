"""Saving and deleting questions, bringing claims in, and attaching papers."""

from dataclasses import replace
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from markets.claims import PARSERS, Claim, ClaimsTable
from markets.models import Question, QuestionKind, Resolution
from markets.resolving import resolve
from markets.specs import QuestionSpec, yes_no_prior
from markets.survey_items import proposition
from studies.errors import Refused
from studies.limits import MB
from studies.models import Study, User
from studies.trail import record

MAX_PAPER_BYTES = 50 * MB


def is_frozen(question: Question) -> bool:
    """People have traded on it as it stands."""
    return question.markets.filter(event__opened_at__isnull=False).exists()


def _require_untraded(question: Question) -> None:
    if question.pk and is_frozen(question):
        raise Refused(_('"%s" has been traded on, so it can no longer change.') % question.key)


def _save_with_markets(question: Question) -> None:
    """Events that have yet to open take its outcomes and its prior as they now are."""
    question.save()
    question.markets.update(shares=[0] * question.outcome_count, prior=question.prior)


def _set_claim_prior(question: Question, text: str) -> None:
    question.prior_text, question.prior = text, yes_no_prior(text) if text else None


@transaction.atomic
def revise_claim(question: Question, claim: Claim, prior_text: str | None = None) -> None:
    """With no `prior_text`, the prior stays."""
    prior_text = question.prior_text if prior_text is None else prior_text
    if question.pk and (claim, prior_text) == (question.as_claim(), question.prior_text):
        return
    _require_untraded(question)
    question.set_claim(claim)
    _set_claim_prior(question, prior_text)
    _save_with_markets(question)


def revise_question(question: Question, spec: QuestionSpec) -> None:
    """Save a question that is not a claim. A recorded outcome must still mean what it did."""
    old = question.as_spec()
    if question.pk and spec == old:
        return
    with transaction.atomic():
        _require_untraded(question)
        resolution = getattr(question, "resolution", None)
        if resolution and resolution.outcome is not None:
            resolution.outcome = _same_outcome(resolution, old, spec)
            resolution.save(update_fields=["outcome"])
        asked = proposition(question) if question.pk and _is_in_a_survey(question) else None
        question.set_spec(spec)
        if asked and asked != proposition(question):
            cause = _('A survey on "%(id)s" asks how likely it is that %(asked)s, so that answer must stay.')
            raise Refused(cause % {"id": question.key, "asked": asked})
        _save_with_markets(question)


def _is_in_a_survey(question: Question) -> bool:
    return question.markets.exclude(event__pre_survey=None, event__post_survey=None).exists()


def _same_outcome(resolution: Resolution, old: QuestionSpec, new: QuestionSpec) -> int | None:
    assert resolution.outcome is not None
    if (old.kind, old.categories, old.bin_edges) == (new.kind, new.categories, new.bin_edges):
        return resolution.outcome
    if new.kind == QuestionKind.NUMBER and resolution.value is not None:
        return new.bins.index_of(resolution.value)
    if old.categories and old.categories[resolution.outcome] in new.categories:
        return new.categories.index(old.categories[resolution.outcome])
    raise Refused(_('The recorded outcome of "%s" would no longer be one of its answers.') % old.key)


@transaction.atomic
def import_claims(study: Study, table: ClaimsTable, by: User | None) -> list[Question]:
    """Add the table's claims. Where an id is known, the cells that are not empty replace what was there."""
    known = {question.key: question for question in study.questions.all()}
    questions, added, outcomes = [], [], []
    for claim, outcome, row in zip(table.claims, table.outcomes, table.source.rows, strict=True):
        if outcome not in (None, 0, 1):
            row.refuse(f'outcome "{row.text("outcome")}" must be yes, no or empty')
        prior_text = row.text("prior") if row.get("prior", yes_no_prior) else None
        # A prior is often a crowd's forecast, which the bots must not take for a feature of the paper.
        claim = replace(claim, extras={name: x for name, x in claim.extras.items() if name != "prior"})
        if question := known.get(claim.id):
            if not question.is_claim:
                row.refuse(f'id "{claim.id}" belongs to a question that is not a claim')
            old = question.as_claim()
            changes = {name: value for name in PARSERS if (value := getattr(claim, name)) not in ("", None)}
            revise_claim(question, replace(old, **changes, extras=old.extras | claim.extras), prior_text)
            if outcome is not None:
                resolve(question, int(outcome), by)
        else:
            question = Question(study=study)
            question.set_claim(claim)
            _set_claim_prior(question, prior_text or "")
            added.append(question)
            if outcome is not None:
                outcomes.append(Resolution(question=question, outcome=int(outcome)))
        questions.append(question)
    Question.objects.bulk_create(added)
    Resolution.objects.bulk_create(outcomes)
    record(study, by, "claims imported", rows=len(questions), new=len(added))
    return questions


def attach_paper(question: Question, upload: File[Any], by: User | None) -> None:
    if upload.size > MAX_PAPER_BYTES:
        raise Refused(_("%(name)s is larger than 50 MB.") % {"name": upload.name})
    if b"%PDF-" not in upload.read(1024):
        raise Refused(_("%(name)s is not a PDF.") % {"name": upload.name})
    question.paper.save("paper.pdf", upload)
    record(question.study, by, "paper attached", question=question.pk)


def delete_question(question: Question, by: User) -> None:
    if question.markets.exists():
        raise Refused(_("An event uses this question, so it cannot be deleted."))
    record(question.study, by, "question deleted", question=question.pk)
    question.delete()
