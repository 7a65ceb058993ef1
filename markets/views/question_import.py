"""Staff pages for importing claims and other questions."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from markets import claims, question_table
from markets.forecastbench import read_forecastbench
from markets.forms.question_kinds import ForecastBenchForm
from markets.question_import import import_forecastbench, import_question_table
from markets.questions import import_claims
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.table_import import TableImport, import_page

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
        apply=lambda table: import_claims(study, claims.claims_in(table), by=current_user(request)),
        describe=lambda imported: _("Claims to import: %d.") % len(imported),
        done=lambda imported: _done(request, study, _("Claims imported: %d.") % len(imported)),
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
        apply=lambda table: import_question_table(study, table, by=current_user(request)),
        describe=str,
        done=lambda imported: _done(request, study, str(imported)),
    )
    return import_page(request, plan, SHELL)


@staff_with(Role.MANAGER)
def forecastbench(request: HttpRequest, study: Study) -> HttpResponse:
    form = ForecastBenchForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        questions, resolutions = form.cleaned_data.pop("questions"), form.cleaned_data.pop("resolutions")
        try:
            found = read_forecastbench(
                questions, questions.name, resolutions, getattr(resolutions, "name", "")
            )
            imported = import_forecastbench(study, found, by=current_user(request), **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            if found.skipped:
                messages.warning(
                    request, _("Left out, as each combines two questions: %d.") % len(found.skipped)
                )
            return _done(request, study, str(imported))
    return render(request, "markets/import_forecastbench.html", {"form": form})
