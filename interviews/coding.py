"""What a coder does to a transcript. Each action leaves a step that takes it back."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from interviews.codebook import namesake, save_code
from interviews.models import Code, Coder, Coding, Excerpt, Memo, Transcript, Verdict
from interviews.rewriting import add_excerpts, lock_transcript
from interviews.text.characters import clean
from interviews.text.turns import Span
from studies.errors import Refused
from studies.models import Study, User
from studies.staffing import lock_study

UNDO_STEPS = 100
MAX_MEMO = 20_000
_RESTORED = {
    "coding": (Coding, ["id", "code_id", "coder_id", "verdict", "judge_id", "is_chosen"]),
    "memo": (Memo, ["id", "author_id", "text"]),
}


def coder_for(study: Study, user: User) -> Coder:
    return Coder.objects.get_or_create(study=study, user=user, defaults={"name": str(user)})[0]


def memo_text(text: str) -> str:
    if not 0 < len(text := clean(text).strip()) <= MAX_MEMO:
        raise Refused(_("A memo has from 1 to %s characters.") % f"{MAX_MEMO:,}")
    return text


def _excerpt_at(transcript: Transcript, span: Span) -> Excerpt:
    start, end = span
    if known := transcript.excerpts.filter(start=start, end=end).first():
        return known
    if not 0 <= start < end <= len(transcript.text) or not (words := transcript.text[start:end]).strip():
        raise Refused(_("Select some words of the transcript first."))
    trimmed = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
    return add_excerpts(transcript, [span])[0] if trimmed == span else _excerpt_at(transcript, trimmed)


def _remember(transcript: Transcript, coder: Coder, **step: Any) -> None:
    steps = transcript.undo_steps.filter(coder=coder)
    steps.filter(pk__in=list(steps.order_by("-pk").values_list("pk", flat=True)[UNDO_STEPS - 1 :])).delete()
    transcript.undo_steps.create(coder=coder, step=step)


@transaction.atomic
def apply_code(transcript: Transcript, revision: int, span: Span, code: Code | str, coder: Coder) -> Coding:
    """`code` may be a name: the code is then made, unless the top of the codebook has it."""
    lock_study(transcript.study)
    lock_transcript(transcript, revision)
    excerpt, new_code = _excerpt_at(transcript, span), None
    if isinstance(code, str):
        known = namesake(transcript.study, None, code)
        code = known or save_code(Code(study=transcript.study, name=code))
        new_code = None if known else code.pk
    coding, is_new = Coding.objects.get_or_create(excerpt=excerpt, code=code, coder=coder)
    if is_new:
        _remember(transcript, coder, remove="coding", id=coding.pk, new_code=new_code)
    return coding


@transaction.atomic
def add_memo(transcript: Transcript, revision: int, span: Span | None, text: str, coder: Coder) -> Memo:
    lock_transcript(transcript, revision)
    excerpt = _excerpt_at(transcript, span) if span else None
    memo = Memo.objects.create(author=coder, transcript=transcript, excerpt=excerpt, text=memo_text(text))
    _remember(transcript, coder, remove="memo", id=memo.pk)
    return memo


@transaction.atomic
def remove(transcript: Transcript, item: Coding | Memo | Excerpt, coder: Coder) -> None:
    """Take off one coding or memo, or an imported excerpt that has neither."""
    lock_transcript(transcript)
    if isinstance(item, Excerpt):
        _remember(transcript, coder, restore="excerpt", span=(item.start, item.end))
        _delete_if_bare(item)
        return
    kind = "coding" if isinstance(item, Coding) else "memo"
    excerpt = Excerpt.objects.filter(pk=item.excerpt_id or 0).first()
    fields = {name: getattr(item, name) for name in _RESTORED[kind][1]}
    span = excerpt and (excerpt.start, excerpt.end)
    _remember(transcript, coder, restore=kind, span=span, fields=fields, at=item.created_at.isoformat())
    delete_mark(item)


def delete_mark(item: Coding | Memo) -> None:
    excerpt = Excerpt.objects.filter(pk=item.excerpt_id or 0).first()
    item.delete()
    if excerpt:
        _delete_if_bare(excerpt)


def _delete_if_bare(excerpt: Excerpt) -> None:
    Excerpt.objects.filter(pk=excerpt.pk, codings=None, memos=None).delete()


@transaction.atomic
def undo(transcript: Transcript, coder: Coder) -> None:
    """Take back this coder's last action, stepping over those that a change to the codebook has overtaken."""
    lock_study(transcript.study)
    lock_transcript(transcript)
    for entry in transcript.undo_steps.filter(coder=coder).order_by("-pk"):
        entry.delete()
        if _restore(transcript, entry.step) if "restore" in entry.step else _take_off(entry.step):
            return


def _take_off(step: dict[str, Any]) -> bool:
    item = (Coding if step["remove"] == "coding" else Memo).objects.filter(pk=step["id"]).first()
    if item:
        delete_mark(item)
        unused = {"codings": None, "children": None, "memos": None, "definition": ""}
        Code.objects.filter(pk=step.get("new_code") or 0, **unused).delete()
    return item is not None


def _restore(transcript: Transcript, step: dict[str, Any]) -> bool:
    if step["restore"] == "coding" and not Code.objects.filter(pk=step["fields"]["code_id"]).exists():
        return False
    excerpt = None
    if step["span"]:
        start, end = step["span"]
        excerpt = (
            transcript.excerpts.filter(start=start, end=end).first()
            or add_excerpts(transcript, [(start, end)])[0]
        )
    if step["restore"] != "excerpt":
        fields = step["fields"] | {"excerpt": excerpt, "created_at": datetime.fromisoformat(step["at"])}
        if step["restore"] == "memo":
            Memo.objects.bulk_create([Memo(transcript=transcript, **fields)], ignore_conflicts=True)
        else:
            Coding.objects.bulk_create([Coding(**fields)], ignore_conflicts=True)
    return True


def judge(coding: Coding, verdict: str, by: Coder) -> None:
    """Reconcile one coding. A dropped one leaves the findings; an empty verdict takes the decision back."""
    if verdict not in ("", *Verdict.values):
        raise Refused(_("Keep the coding, or drop it."))
    coding.verdict, coding.judge = verdict, by if verdict else None
    coding.save(update_fields=["verdict", "judge"])
