"""A claim's features: where each came from, its own test, and corrections."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from botengine import claim_features
from botengine.claim_features import dossier_of, dossiers_of
from botengine.features.catalogue import CATALOGUE, GROUPS
from botengine.features.finding import Kind, describe_test
from botengine.forms import CorrectionForm, GatherForm, LookUpForm
from markets.claims import PARSERS
from markets.models import Question, QuestionKind
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.jobs import start_job
from studies.models import Role, Study
from studies.tables.writer import write_csv
from studies.trail import record


def _claim(study: Study, question_id: int) -> Question:
    return get_object_or_404(study.questions, pk=question_id, kind=QuestionKind.CLAIM)


def _shown(value: Any, kind: Kind) -> str:
    if value is None or kind is Kind.TEXT:
        return value or ""
    if kind is Kind.YES_NO:
        return _("Yes") if value else _("No")
    return f"{value:.3g}" if abs(value) < 100 else f"{value:.0f}"


@staff_with(Role.MANAGER, Role.ANALYST)
def features(request: HttpRequest, study: Study, question_id: int) -> HttpResponse:
    question = get_object_or_404(study.questions, pk=question_id)
    if not question.is_claim:
        return render(request, "botengine/features.html", {"question": question})
    dossier = dossier_of(question)
    found: dict[str, Any] = dossier.findings()
    rows = {
        name: {"name": name, "label": label, **found.get(name, {})}
        | {"shown": _shown(found.get(name, {}).get("value"), kind)}
        for name, (label, kind) in CATALOGUE.items()
    }
    context = {
        "question": question,
        "dossier": dossier,
        "claim": dossier.claim(),
        "groups": [(title, [rows[name] for name in group]) for title, group in GROUPS],
        "tests": [test | {"text": describe_test(test).replace("chi2", "χ²")} for test in dossier.tests],
        "form": LookUpForm(initial={"as_of": dossier.kept.as_of} if dossier.kept.as_of else None),
    }
    return render(request, "botengine/features.html", context)


def _gather(
    request: HttpRequest, study: Study, title: str, ids: list[int], reads: bool, as_of: Any
) -> HttpResponse:
    arguments = {"question_ids": ids, "reads_papers": reads, "as_of": as_of and as_of.isoformat()}
    return redirect(
        start_job(claim_features.gather_features, title, study, current_user(request), **arguments)
    )


@staff_with(Role.MANAGER)
@require_POST
def read(request: HttpRequest, study: Study, question_id: int) -> HttpResponse:
    if not _claim(study, question_id).paper:
        raise Refused(_("Attach the paper first."))
    return _gather(request, study, _("Reading the paper"), [question_id], True, None)


@staff_with(Role.MANAGER)
@require_POST
def look_up(request: HttpRequest, study: Study, question_id: int) -> HttpResponse:
    if not dossier_of(_claim(study, question_id)).doi:
        raise Refused(_("Give the claim a DOI first."))
    form = LookUpForm(request.POST)
    if not form.is_valid():
        raise Refused(_("Choose today or an earlier day."))
    return _gather(request, study, _("Looking up the DOI"), [question_id], False, form.cleaned_data["as_of"])


@staff_with(Role.MANAGER)
def gather_for_study(request: HttpRequest, study: Study) -> HttpResponse:
    form, title = GatherForm(request.POST or None), _("Read every claim's paper")
    if form.is_valid():
        ids = list(
            study.questions.filter(kind=QuestionKind.CLAIM).order_by("pk").values_list("pk", flat=True)
        )
        as_of = form.cleaned_data["as_of"] if form.cleaned_data["looks_up"] else None
        return _gather(request, study, title, ids, True, as_of)
    return render(request, "botengine/form.html", {"form": form, "title": title, "submit": _("Start")})


@staff_with(Role.MANAGER)
@require_POST
def pick_test(request: HttpRequest, study: Study, question_id: int) -> HttpResponse:
    chosen = request.POST.get("test", "")[:9]
    number = int(chosen) if chosen.isdecimal() else None
    claim_features.choose_test(_claim(study, question_id), number, current_user(request))
    messages.success(request, _("Saved. Events that have already opened keep what they had."))
    return redirect("claim_features", study.pk, question_id)


@staff_with(Role.MANAGER)
def correct(request: HttpRequest, study: Study, question_id: int, name: str) -> HttpResponse:
    question = _claim(study, question_id)
    if name not in CATALOGUE:
        raise Http404
    finding = dossier_of(question).findings().get(name)
    form = CorrectionForm(request.POST or None, CATALOGUE[name].kind, finding and finding["value"])
    if "undo" in request.POST:
        claim_features.undo_correction(question, name, current_user(request))
    elif form.is_valid():
        claim_features.correct_feature(question, name, form.cleaned_data["value"], current_user(request))
    else:
        context = {"question": question, "form": form, "label": CATALOGUE[name].label, "finding": finding}
        return render(request, "botengine/correct.html", context)
    return redirect("claim_features", study.pk, question_id)


@staff_with(Role.MANAGER, Role.ANALYST)
def download_table(request: HttpRequest, study: Study) -> HttpResponse:
    """The study's claims as the bots see them, in the form that training reads."""
    dossiers = dossiers_of(study.questions.select_related("resolution").order_by("pk"))
    claims = [dossier.claim() for dossier in dossiers]
    extras = sorted({name for claim in claims for name in claim.extras})
    rows = (
        [
            *(getattr(claim, column) for column in PARSERS),
            *(claim.extras.get(name) for name in extras),
            dossier.question.resolution.outcome if hasattr(dossier.question, "resolution") else None,
        ]
        for dossier, claim in zip(dossiers, claims, strict=True)
    )
    record(study, current_user(request), "exported", what="features")
    headers = {"Content-Disposition": 'attachment; filename="claims-with-features.csv"'}
    response = HttpResponse("\ufeff", "text/csv; charset=utf-8", headers=headers)
    write_csv(response, [*PARSERS, *extras, "outcome"], rows)  # type: ignore[arg-type]
    return response
