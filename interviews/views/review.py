"""The pages that show a transcript with its names still in it."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from interviews.deidentifying import release, review_edits, suggested_replacements, with_names_replaced
from interviews.forms.transcripts import CorrectionForm, ReviewForm
from interviews.models import Transcript
from interviews.permissions import REVIEWERS, unwilling_transcripts, without_text
from interviews.rewriting import spoken_turns
from interviews.text.characters import fold
from interviews.text.edits import Edit
from interviews.text.names import name_edits, possible_names
from interviews.transcripts import correct_transcript, delete_transcript
from interviews.views.requests import numbers_in
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Study
from studies.trail import record

POSSIBLE_NAMES_SHOWN = 200


def _opened(request: HttpRequest, study: Study, transcript_id: int) -> Transcript:
    """Once someone takes back their consent to a recording, their transcript can only be deleted."""
    transcript = get_object_or_404(study.transcripts, pk=transcript_id)
    if unwilling_transcripts(study).filter(pk=transcript.pk).exists():
        raise Refused(_("Someone in this transcript no longer allows a recording, so it cannot be opened."))
    if request.method == "GET" and not transcript.is_released:
        record(study, current_user(request), "identities viewed", page="transcript", transcript=transcript.pk)
    return transcript


def _preview(
    text: str, relabelled: list[Edit], renamed: list[Edit], kept: Collection[int]
) -> Iterator[dict[str, Any]]:
    at, labels = 0, set(relabelled)
    for edit in sorted([*relabelled, *renamed]):
        old = "" if edit in labels else text[edit.start : edit.end]
        yield {"text": text[at : edit.start], "edit": edit, "old": old, "is_kept": edit.start in kept}
        at = edit.end
    yield {"text": text[at:]}


def _names_found(
    transcript: Transcript, suggested: dict[str, str]
) -> tuple[Counter[str], list[tuple[str, int]]]:
    """How often each suggested name is spoken, and what else looks like a name."""
    speech = [(turn.speech_start, turn.end) for turn, _speaker in spoken_turns(transcript)]
    known = Counter(
        edit.new for edit in name_edits(transcript.text, {name: name for name in suggested}, speech)
    )
    covered = set(map(fold, suggested))
    others = [
        each for each in possible_names(transcript.text, speech).most_common() if fold(each[0]) not in covered
    ]
    return known, sorted(others[:POSSIBLE_NAMES_SHOWN])


@staff_with(*REVIEWERS)
def review(request: HttpRequest, study: Study, transcript_id: int) -> HttpResponse:
    transcript = _opened(request, study, transcript_id)
    form = ReviewForm(request.POST or None, transcript)
    speakers = form.mapped_speakers()
    suggested = suggested_replacements(transcript, speakers)
    spared, also = request.POST.getlist("spare"), request.POST.getlist("also")
    replacements = dict.fromkeys(also, _("[name]")) | {a: b for a, b in suggested.items() if a not in spared}
    replacements |= form.typed_replacements(_("[name]"))
    kept = set(numbers_in(request.POST, "keep"))
    if "release" in request.POST and form.is_valid():
        revision, name = form.cleaned_data["revision"], form.cleaned_data["name"]
        release(transcript, speakers, replacements, revision, current_user(request), kept, name)
        messages.success(request, _("“%s” is open to coders.") % transcript)
        unreviewed = study.transcripts.filter(is_released=False).exclude(pk__in=unwilling_transcripts(study))
        following = without_text(unreviewed).order_by("pk").first()
        return redirect("review_transcript", study.pk, following.pk) if following else redirect(transcript)
    known, others = _names_found(transcript, suggested)
    context = {
        "transcript": transcript,
        "form": form,
        "known": sorted(known.items()),
        "others": others,
        "spared": spared,
        "also": also,
        "pieces": list(_preview(transcript.text, *review_edits(transcript, speakers, replacements), kept)),
        "memos": [
            with_names_replaced(x, replacements) for x in transcript.memos.values_list("text", flat=True)
        ],
    }
    return render(request, "interviews/review.html", context)


@staff_with(*REVIEWERS)
def correct(request: HttpRequest, study: Study, transcript_id: int) -> HttpResponse:
    transcript = _opened(request, study, transcript_id)
    form = CorrectionForm(
        request.POST or None, initial={"text": transcript.text, "revision": transcript.revision}
    )
    if form.is_valid():
        try:
            correct_transcript(transcript, by=current_user(request), **form.cleaned_data)
            messages.success(request, _("Saved. The excerpts have stayed on their words."))
            return redirect(
                "transcript" if transcript.is_released else "review_transcript", study.pk, transcript.pk
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "interviews/correct.html", {"transcript": transcript, "form": form})


@staff_with(*REVIEWERS)
@require_POST
def delete(request: HttpRequest, study: Study, transcript_id: int) -> HttpResponse:
    delete_transcript(get_object_or_404(study.transcripts, pk=transcript_id), current_user(request))
    return redirect("transcripts", study.pk)
