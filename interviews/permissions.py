"""Which staff may do what, and what each interviewee allows. Opt-ins can change, so they are asked each time."""

from collections.abc import Collection
from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from interviews.models import Coding, Interviewee, Memo, Speaker, Transcript, TranscriptKind
from participants.consent import opted_in
from participants.models import OptIn
from studies.models import Role, Study, User

Row = TypeVar("Row", bound=Model)

REVIEWERS = (Role.INTERVIEWER,)
"""They alone see names: in an interview's notes, and in a transcript before its review."""
SCHEDULERS = (Role.MANAGER, Role.INTERVIEWER)
ANALYSTS = (Role.MANAGER, Role.ANALYST)
LEADS = (*ANALYSTS, Role.INTERVIEWER)
CODERS = (*LEADS, Role.CODER)


def quotable(study: Study) -> QuerySet[Interviewee]:
    return study.interviewees.filter(
        Q(participant__in=opted_in(study, OptIn.QUOTING)) | Q(allows_quoting=True)
    )


def may_be_quoted(coding: Coding, quotable_ids: Collection[int]) -> bool:
    return any(quote.interviewee_id in quotable_ids for quote in coding.excerpt.quotes.all())


def shareable(study: Study) -> QuerySet[Interviewee]:
    """Whoever is handed a transcript can quote it, so this takes both opt-ins."""
    return quotable(study).filter(Q(participant__in=opted_in(study, OptIn.SHARING)) | Q(allows_sharing=True))


def without_text(rows: QuerySet[Row], path: str = "") -> QuerySet[Row]:
    """For lists of transcripts, or of rows that reach one by `path`."""
    return rows.defer(*(path + name for name in ("text", "folded_text", "answer_keys", "units")))


def unwilling_transcripts(study: Study) -> QuerySet[Transcript]:
    """Those with someone in them who no longer allows a recording. Nobody may open them."""
    speakers = Speaker.objects.filter(interviewee__study=study, interviewee__participant__isnull=False)
    unwilling = speakers.exclude(interviewee__participant__in=opted_in(study, OptIn.RECORDING))
    return study.transcripts.filter(kind=TranscriptKind.INTERVIEW, pk__in=unwilling.values("transcript"))


def open_transcripts(study: Study) -> QuerySet[Transcript]:
    """Those that coders may see."""
    return study.transcripts.filter(is_released=True).exclude(pk__in=unwilling_transcripts(study))


def unblinded_transcripts(study: Study) -> QuerySet[Transcript]:
    """Those whose coding everyone may see: they are not being coded blind."""
    return open_transcripts(study).filter(is_blind=False)


def visible_codings(study: Study, user: User) -> QuerySet[Coding]:
    transcripts = open_transcripts(study)
    return Coding.objects.filter(
        Q(excerpt__transcript__in=unblinded_transcripts(study))
        | Q(excerpt__transcript__in=transcripts, coder__in=study.coders.filter(user=user))
    )


def visible_memos(study: Study, user: User, is_reviewer: bool = False) -> QuerySet[Memo]:
    transcripts = open_transcripts(study)
    memos = Memo.objects.filter(
        Q(transcript=None)
        | Q(transcript__in=unblinded_transcripts(study))
        | Q(transcript__in=transcripts, author__user=user),
        author__study=study,
    )
    return (memos if is_reviewer else memos.filter(is_held=False)).select_related("author").order_by("pk")
