"""Comparing coders, and reconciling what they did."""

from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import combinations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from interviews.agreement import Unit, agreement_sheet, coders_by_transcript, disputed
from interviews.coding import coder_for, judge
from interviews.models import Coding
from interviews.permissions import CODERS, open_transcripts, without_text
from interviews.rewriting import spoken_turns
from interviews.views.requests import number_in
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Study
from studies.tables.download import table_download
from studies.trail import record


@staff_with(*CODERS)
def agreement(request: HttpRequest, study: Study) -> HttpResponse:
    teams, coders = coders_by_transcript(study), study.coders.in_bulk()
    shared = Counter(pair for team in teams.values() for pair in combinations(sorted(team), 2))
    pairs = {f"{a}-{b}": (coders[a], coders[b]) for (a, b), _count in shared.most_common()}
    pair = request.GET.get("pair", "") if request.GET.get("pair") in pairs else next(iter(pairs), "")
    unit = request.GET.get("unit", "") if request.GET.get("unit") in Unit.values else Unit.SENTENCE
    sheet = agreement_sheet(study, teams, *pairs[pair], unit) if pair else None
    if sheet and "format" in request.GET:
        download = table_download("agreement", request.GET["format"], sheet)
        record(study, current_user(request), "exported", what="agreement")
        return download
    compared = without_text(study.transcripts.filter(pk__in=teams)).order_by("pk")
    context = {
        "sheet": sheet,
        "pairs": pairs.items(),
        "pair": pair,
        "units": Unit.choices,
        "unit": unit,
        "transcripts": [(each, [coders[pk] for pk in sorted(teams[each.pk])]) for each in compared],
        "blind": open_transcripts(study).filter(is_blind=True).count(),
    }
    return render(request, "interviews/agreement.html", context)


@staff_with(*CODERS)
def compare(request: HttpRequest, study: Study, transcript_id: int) -> HttpResponse:
    transcript = get_object_or_404(open_transcripts(study), pk=transcript_id)
    if transcript.is_blind:
        raise Refused(_("This transcript is being coded blind. Coders can be compared once that has ended."))
    found = Coding.objects.filter(excerpt__transcript=transcript).select_related(
        "excerpt", "code", "coder", "judge"
    )
    if request.method == "POST":
        coding = get_object_or_404(found, pk=number_in(request.POST, "coding"))
        judge(coding, request.POST.get("verdict", ""), coder_for(study, current_user(request)))
        if "HX-Request" in request.headers:
            return render(request, "interviews/verdict.html", {"coding": coding})
        return redirect(f"{request.get_full_path()}#coding-{coding.pk}")
    codings = list(found.order_by("excerpt__start", "pk"))
    team = {coding.coder_id: coding.coder for coding in codings}
    team |= study.coders.filter(finishes__transcript=transcript).in_bulk()
    coders, differences = [team[pk] for pk in sorted(team)], disputed(codings, team)
    turns = [turn for turn, _speaker in spoken_turns(transcript)]
    starts, by_turn = [turn.start for turn in turns], defaultdict(list)
    for coding in codings:
        by_turn[max(0, bisect_right(starts, coding.excerpt.start) - 1)].append(coding)
    rows = [
        (
            transcript.text[turns[number].start : turns[number].end].strip(),
            [(coder, [each for each in here if each.coder_id == coder.pk]) for coder in coders],
        )
        for number, here in by_turn.items()
        if "all" in request.GET or any(each.pk in differences for each in here)
    ]
    context = {
        "transcript": transcript,
        "coders": coders,
        "rows": rows,
        "disputed": differences,
        "undecided": sum(each.pk in differences and not each.verdict for each in codings),
    }
    return render(request, "interviews/compare.html", context)
