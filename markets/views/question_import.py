"""Staff pages for importing claims and other questions."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from markets import claims, question_table
from markets.forecastbench import read_forecastbench
from markets.forms.question_kinds import ForecastBenchForm
from markets.question_import import import_claims, import_forecastbench, import_questions, questions_from
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.table_import import (
    PREVIEW,
    TableImport,
    first_rows,
    import_page,
    is_preview,
    kept_unless_preview,
)

SHELL = "markets/import_shell.html"


def _done(request: HttpRequest, study: Study, summary: str) -> HttpResponse:
    messages.success(request, summary)
    return redirect("questions", study.pk)


@staff_with(Role.MANAGER)
def claims_table(request: HttpRequest, study: Study) -> HttpResponse:
    plan = TableImport(
        title=_("Import claims"),
        explanation=_(
            "One row a claim. Columns: id, and any of title, claim, replication, doi, authors, journal, year, "
            "discipline, sample_size, p_value, effect_size, effect_type, prior and outcome. A known id is updated."
        ),
        columns=[*claims.PARSERS, "prior", "outcome"],
        required=["id"],
        aliases=claims.ALIASES,
        read=claims.claims_in,
        store=lambda found: import_claims(study, found, by=current_user(request)),
        describe=str,
        done=lambda imported: _done(request, study, str(imported)),
    )
    return import_page(request, plan, SHELL)


@staff_with(Role.MANAGER)
def questions_table(request: HttpRequest, study: Study) -> HttpResponse:
    plan = TableImport(
        title=_("Import other questions"),
        explanation=_(
            "One row a question. Columns: id and question, and any of background, criteria, url, begins, closes, "
            "resolves, prior and outcome. For categories, add categories (separated by “|”). For a number, add "
            "low, high, bins, scale and unit. A known id is updated."
        ),
        columns=question_table.COLUMNS,
        required=["id"],
        aliases=question_table.ALIASES,
        read=lambda table: questions_from(study, table),
        store=lambda found: import_questions(study, found, by=current_user(request)),
        describe=str,
        done=lambda imported: _done(request, study, str(imported)),
    )
    return import_page(request, plan, SHELL)


@staff_with(Role.MANAGER)
def forecastbench(request: HttpRequest, study: Study) -> HttpResponse:
    form = ForecastBenchForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        questions, resolutions = form.cleaned_data.pop("questions"), form.cleaned_data.pop("resolutions")
        try:
            found = read_forecastbench(
                questions, questions.name, resolutions, getattr(resolutions, "name", "")
            )
            with kept_unless_preview(request):
                imported = import_forecastbench(study, found, by=current_user(request), **form.cleaned_data)
        except Refused as refusal:
            context["error"] = str(refusal)
        else:
            context["summary"] = str(imported)
            if found.skipped:
                context["summary"] += " " + _("Left out, as each combines two: %d.") % len(found.skipped)
            if not is_preview(request):
                return _done(request, study, context["summary"])
            rows = imported.added + imported.known
            context |= first_rows(["id", "question"], rows, lambda each: [each.key, each.title])
    elif is_preview(request):
        context["error"] = " ".join(f"{field.label}: {error}" for field in form for error in field.errors)
    return render(request, PREVIEW if is_preview(request) else "markets/import_forecastbench.html", context)
