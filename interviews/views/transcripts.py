"""The list of transcripts, adding to it, and searching it."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from interviews.forms.transcripts import TranscriptForm
from interviews.models import Finish
from interviews.permissions import (
    CODERS,
    LEADS,
    REVIEWERS,
    open_transcripts,
    unwilling_transcripts,
    visible_codings,
    without_text,
)
from interviews.search import hits_in, transcripts_with
from interviews.text.characters import one_line
from interviews.transcripts import add_answers, add_transcript, set_blind, waiting_answers
from interviews.views.requests import numbers_in
from studies.access import current_user, holds, roles_in, staff_with
from studies.errors import Refused
from studies.models import Study

HITS_SHOWN, HITS_SHOWN_OF_ONE = 5, 500


@staff_with(*CODERS)
def transcripts(request: HttpRequest, study: Study) -> HttpResponse:
    is_reviewer = holds(roles_in(request), REVIEWERS)
    unwilling = set(unwilling_transcripts(study).values_list("pk", flat=True))
    listed = study.transcripts.all() if is_reviewer else open_transcripts(study)
    page = Paginator(without_text(listed).order_by("is_released", "pk"), 50).get_page(request.GET.get("page"))
    ids = [transcript.pk for transcript in page]
    codings = visible_codings(study, current_user(request)).filter(excerpt__transcript__in=ids)
    excerpts = dict(codings.values_list("excerpt__transcript").annotate(Count("excerpt", distinct=True)))
    finishes = list(Finish.objects.filter(transcript__in=ids).values_list("transcript", "coder__name"))
    rows = [
        {
            "transcript": transcript,
            "is_open": transcript.is_released and transcript.pk not in unwilling,
            "is_unwilling": transcript.pk in unwilling,
            "excerpts": excerpts.get(transcript.pk, 0),
            "finished_by": [name for pk, name in finishes if pk == transcript.pk],
        }
        for transcript in page
    ]
    waiting = 0 if is_reviewer else study.transcripts.filter(is_released=False).count()
    return render(request, "interviews/transcripts.html", {"page": page, "rows": rows, "waiting": waiting})


@staff_with(*REVIEWERS)
def add(request: HttpRequest, study: Study) -> HttpResponse:
    initial = {"participant": request.GET.get("participant")}
    form = TranscriptForm(study, request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        try:
            transcript = add_transcript(study, form.cues(), form.person(), current_user(request))
            return redirect("review_transcript", study.pk, transcript.pk)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "interviews/add_transcript.html", {"form": form})


@staff_with(*REVIEWERS)
def survey_answers(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        transcript = add_answers(study, request.POST.get("question", ""), current_user(request))
        return redirect("review_transcript", study.pk, transcript.pk)
    return render(request, "interviews/survey_answers.html", {"questions": waiting_answers(study).items()})


@staff_with(*LEADS)
@require_POST
def blind(request: HttpRequest, study: Study) -> HttpResponse:
    if not (chosen := numbers_in(request.POST, "transcript")):
        raise Refused(_("Tick at least one transcript first."))
    set_blind(study, chosen, "begin" in request.POST, current_user(request))
    return redirect("transcripts", study.pk)


@staff_with(*CODERS)
def search(request: HttpRequest, study: Study) -> HttpResponse:
    phrase, only = one_line(request.GET.get("q", ""))[:200], numbers_in(request.GET, "transcript")
    found = transcripts_with(study, phrase) if phrase else study.transcripts.none()
    ids = list((found.filter(pk__in=only) if only else found).values_list("pk", flat=True))
    page = Paginator(ids, 15).get_page(request.GET.get("page"))
    shown = study.transcripts.filter(pk__in=list(page)).prefetch_related("speakers").order_by("pk")
    results = [(each, *hits_in(each, phrase, HITS_SHOWN_OF_ONE if only else HITS_SHOWN)) for each in shown]
    return render(request, "interviews/search.html", {"phrase": phrase, "page": page, "results": results})
