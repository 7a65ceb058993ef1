"""Bringing claims into a study, and attaching their papers."""

from dataclasses import replace
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from markets.claims import PARSERS, Claim, ClaimsTable
from markets.models import Question, Resolution
from markets.resolving import resolve
from studies.errors import Refused
from studies.models import Study, User
from studies.trail import record

MAX_PAPER_BYTES = 50 * 2**20


def is_frozen(question: Question) -> bool:
    """People have traded on it as it stands."""
    return question.markets.filter(event__opened_at__isnull=False).exists()


def revise_claim(question: Question, claim: Claim) -> None:
    if question.pk and claim == question.as_claim():
        return
    if question.pk and is_frozen(question):
        raise Refused(_('Claim "%s" has been traded on, so it can no longer change.') % question.key)
    question.set_claim(claim)
    question.save()


@transaction.atomic
def import_claims(study: Study, table: ClaimsTable, by: User | None) -> list[Question]:
    """Add the table's claims. Where an id is known, the table's columns replace what was there."""
    known = {question.key: question for question in study.questions.all()}
    columns = [column for column in PARSERS if column in table.source.headings]
    questions, added, outcomes = [], [], []
    for claim, outcome, row in zip(table.claims, table.outcomes, table.source.rows, strict=True):
        if outcome not in (None, 0, 1):
            row.refuse(f'outcome "{row.text("outcome")}" must be yes, no or empty')
        if question := known.get(claim.id):
            old = question.as_claim()
            changes = {column: getattr(claim, column) for column in columns}
            revise_claim(question, replace(old, **changes, extras=old.extras | claim.extras))
            if outcome is not None:
                resolve(question, int(outcome), by)
        else:
            question = Question(study=study)
            question.set_claim(claim)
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
