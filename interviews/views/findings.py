"""The findings' tables, on the page and as files."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from interviews import report
from interviews.behaviour import Behaviour
from interviews.findings import Findings
from interviews.models import TranscriptKind
from interviews.permissions import ANALYSTS, CODERS, open_transcripts
from interviews.views.requests import numbers_in
from studies.access import current_user, staff_with
from studies.models import Study
from studies.tables.download import table_download
from studies.trail import record

COLUMNS_ON_A_PAGE = 20


def _kinds(study: Study) -> list[TranscriptKind]:
    present = set(open_transcripts(study).values_list("kind", flat=True).distinct())
    return [kind for kind in TranscriptKind if kind in present]


def _findings(request: HttpRequest, study: Study) -> Findings:
    """Interviews and survey answers are counted apart, as they are out of different numbers of people."""
    kinds, asked = _kinds(study), request.GET.get("kind", "")
    return Findings(study, asked if asked in kinds else next(iter(kinds), TranscriptKind.INTERVIEW))


def _page(request: HttpRequest, findings: Findings, template: str, **context: Any) -> HttpResponse:
    blind = open_transcripts(findings.study).filter(kind=findings.kind, is_blind=True).count()
    context |= {"findings": findings, "kinds": _kinds(findings.study), "blind": blind}
    return render(request, f"interviews/{template}.html", context)


@staff_with(*CODERS)
def themes(request: HttpRequest, study: Study) -> HttpResponse:
    findings = _findings(request, study)
    return _page(request, findings, "themes", themes=findings.themes())


@staff_with(*CODERS)
def by_participant(request: HttpRequest, study: Study) -> HttpResponse:
    findings = _findings(request, study)
    page = Paginator(list(findings.people.values()), COLUMNS_ON_A_PAGE).get_page(request.GET.get("page"))
    return _page(
        request, findings, "findings_page", sheet=report.participants_sheet(findings, list(page)), page=page
    )


@staff_with(*CODERS)
def co_occurrence(request: HttpRequest, study: Study) -> HttpResponse:
    findings = _findings(request, study)
    return _page(
        request, findings, "findings_page", sheet=report.co_occurrence_sheet(findings, COLUMNS_ON_A_PAGE)
    )


@staff_with(*ANALYSTS)
def against_behaviour(request: HttpRequest, study: Study) -> HttpResponse:
    findings = _findings(request, study)
    used = (pk for pk in findings.tree if findings.passages[pk])
    code_id = next((pk for pk in numbers_in(request.GET, "code") if pk in findings.tree), None) or next(
        used, None
    )
    sheet = Behaviour(findings).sheet(code_id) if code_id else None
    return _page(request, findings, "behaviour", sheet=sheet, code_id=code_id)


@staff_with(*ANALYSTS)
def download_report(request: HttpRequest, study: Study, extension: str) -> HttpResponse:
    if extension not in ("docx", "md", "xlsx"):
        raise Http404
    sheets = report.report(_findings(request, study), for_print=extension != "xlsx")
    record(study, current_user(request), "exported", what="findings")
    return table_download("findings", extension, *sheets)


@staff_with(*ANALYSTS)
def download_excerpts(request: HttpRequest, study: Study, extension: str) -> HttpResponse:
    if extension not in ("csv", "md"):
        raise Http404
    record(study, current_user(request), "exported", what="excerpts")
    return table_download(
        "excerpts", extension, report.quotes_sheet(_findings(request, study), only_chosen=False)
    )
