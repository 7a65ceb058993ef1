"""Saving and deleting questions, and attaching papers."""

from collections.abc import Iterable
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from markets.claims import Claim
from markets.models import Question, QuestionKind, Resolution
from markets.specs import QuestionSpec
from markets.survey_items import proposition
from studies.errors import Refused
from studies.limits import MB
from studies.models import User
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


@transaction.atomic
def revise_claim(question: Question, claim: Claim, prior_text: str) -> None:
    if question.pk and (claim, prior_text) == (question.as_claim(), question.prior_text):
        return
    _require_untraded(question)
    question.set_claim(claim)
    question.set_claim_prior(prior_text)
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
    if new.has_outcomes_of(old):
        return resolution.outcome
    if new.kind == QuestionKind.NUMBER and resolution.value is not None:
        return new.bins.index_of(resolution.value)
    if old.categories and old.categories[resolution.outcome] in new.categories:
        return new.categories.index(old.categories[resolution.outcome])
    raise Refused(_('The recorded outcome of "%s" would no longer be one of its answers.') % old.key)


def attach_paper(question: Question, upload: File[Any], by: User | None) -> None:
    if upload.size > MAX_PAPER_BYTES:
        raise Refused(_("%(name)s is larger than 50 MB.") % {"name": upload.name})
    if b"%PDF-" not in upload.read(1024):
        raise Refused(_("%(name)s is not a PDF.") % {"name": upload.name})
    replaced = question.paper.name
    question.paper.save("paper.pdf", upload)
    discard_papers([replaced])
    record(question.study, by, "paper attached", question=question.pk)


def delete_question(question: Question, by: User) -> None:
    if question.markets.exists():
        raise Refused(_("An event uses this question, so it cannot be deleted."))
    record(question.study, by, "question deleted", question=question.pk)
    question.delete()
    discard_papers([question.paper.name])


def discard_papers(names: Iterable[str | None]) -> None:
    """Delete these files once no question has them. A practice copy shares its original's."""

    def discard() -> None:
        for name in filter(None, names):
            if not Question.objects.filter(paper=name).exists():
                default_storage.delete(name)

    # Windows will not delete a file that someone is reading, which is no reason to fail the change.
    transaction.on_commit(discard, robust=True)
