"""The coding page, and the one address that its script reads from and posts to."""

from collections import defaultdict
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from interviews import coding
from interviews.codebook import code_tree
from interviews.forms.coding import ActionForm
from interviews.models import Coder, Coding, Excerpt, Memo, Transcript
from interviews.permissions import CODERS, LEADS, open_transcripts, visible_codings, visible_memos
from interviews.rewriting import spoken_turns
from interviews.text.turns import lines_in
from studies.access import current_user, holds, roles_in, staff_with
from studies.errors import Refused
from studies.models import Study


def _lines(transcript: Transcript) -> list[dict[str, Any]]:
    return [
        {
            "start": turn.start + start,
            "heading": line[: max(0, turn.speech_start - turn.start - start)],
            "speech": line[max(0, turn.speech_start - turn.start - start) :],
            "is_counted": speaker.interviewee_id is not None,
        }
        for turn, speaker in spoken_turns(transcript)
        for start, line in lines_in(transcript.text[turn.start : turn.end])
    ]


def _bare_excerpts(transcript: Transcript) -> QuerySet[Excerpt]:
    marked = Exists(Coding.objects.filter(excerpt=OuterRef("pk"))) | Exists(
        Memo.objects.filter(excerpt=OuterRef("pk"))
    )
    return transcript.excerpts.exclude(marked)


def _state(request: HttpRequest, study: Study, transcript: Transcript) -> dict[str, Any]:
    """All that this person may see of the coding of one transcript."""
    user, is_lead = current_user(request), holds(roles_in(request), LEADS)
    codings, memos = defaultdict(list), defaultdict(list)
    tree = code_tree(study)
    shown = visible_codings(study, user).filter(excerpt__transcript=transcript, code__in=tree).order_by("pk")
    for excerpt, pk, code, name, owner, verdict in shown.values_list(
        "excerpt", "pk", "code", "coder__name", "coder__user", "verdict"
    ):
        rights = {"isMine": owner == user.pk, "mayRemove": is_lead or owner == user.pk}
        codings[excerpt].append({"id": pk, "code": code, "coder": name, "verdict": verdict, **rights})
    for memo in visible_memos(study, user).filter(transcript=transcript):
        may_remove = is_lead or memo.author.user_id == user.pk
        memos[memo.excerpt_id].append(
            {"id": memo.pk, "text": memo.text, "coder": memo.author.name, "mayRemove": may_remove}
        )
    bare = set(_bare_excerpts(transcript).values_list("pk", flat=True))
    return {
        "revision": transcript.revision,
        "codes": [
            {
                "id": pk,
                "name": x.code.name,
                "path": str(x),
                "colour": x.code.colour,
                "definition": x.code.definition,
            }
            for pk, x in tree.items()
        ],
        "excerpts": [
            {"id": pk, "start": start, "end": end, "codings": codings[pk], "memos": memos[pk]}
            for pk, start, end in transcript.excerpts.order_by("start", "end").values_list(
                "pk", "start", "end"
            )
            if codings[pk] or memos[pk] or pk in bare
        ],
        "memos": memos[None],
        "canUndo": transcript.undo_steps.filter(coder__user=user).exists(),
        "isFinished": transcript.finishes.filter(coder__user=user).exists(),
    }


@staff_with(*CODERS)
def transcript(request: HttpRequest, study: Study, transcript_id: int) -> HttpResponse:
    transcript = get_object_or_404(open_transcripts(study).defer("folded_text"), pk=transcript_id)
    context = {
        "transcript": transcript,
        "lines": _lines(transcript),
        "state": _state(request, study, transcript),
    }
    return render(request, "interviews/transcript.html", context)


def _act(request: HttpRequest, study: Study, transcript: Transcript, coder: Coder) -> None:
    form = ActionForm(request.POST)
    if not form.is_valid():
        raise Refused(_("That could not be understood. Reload the page."))
    action, revision, pk, text = (form.cleaned_data[name] for name in ("action", "revision", "id", "text"))
    span = (form.cleaned_data["start"] or 0, form.cleaned_data["end"] or 0)
    user, is_lead = current_user(request), holds(roles_in(request), LEADS)
    codings = visible_codings(study, user).filter(excerpt__transcript=transcript)
    memos = visible_memos(study, user).filter(transcript=transcript)
    removable: dict[str, QuerySet[Any]] = {
        "remove-coding": codings if is_lead else codings.filter(coder=coder),
        "remove-memo": memos if is_lead else memos.filter(author=coder),
        "remove-excerpt": _bare_excerpts(transcript),
    }
    if action == "code":
        if not (code := study.codes.filter(pk=pk).first() if pk else text):
            raise Refused(_("Choose a code. The one that you chose may have been merged or deleted."))
        coding.apply_code(transcript, revision, span, code, coder)
    elif action == "memo":
        coding.add_memo(transcript, revision, span if span[1] else None, text, coder)
    elif action in removable:
        if not (item := removable[action].filter(pk=pk or 0).first()):
            raise Refused(_("That is gone already, or is another coder's."))
        coding.remove(transcript, item, coder)
    elif action == "undo":
        coding.undo(transcript, coder)
    elif action == "finish":
        transcript.finishes.get_or_create(coder=coder)
    elif action == "resume":
        transcript.finishes.filter(coder=coder).delete()
    else:
        raise Refused(_("That could not be understood. Reload the page."))


@staff_with(*CODERS)
def work(request: HttpRequest, study: Study, transcript_id: int) -> HttpResponse:
    transcript = get_object_or_404(open_transcripts(study).only("revision", "study"), pk=transcript_id)
    if request.method == "POST":
        try:
            _act(request, study, transcript, coding.coder_for(study, current_user(request)))
        except Refused as refusal:
            return JsonResponse({"error": str(refusal)}, status=409)
    return JsonResponse(_state(request, study, transcript))
