"""A study's populations: the list, a model card, training and uploading."""

from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from botengine import library
from botengine.explaining import feature_label
from botengine.forms import PopulationUploadForm, TrainingForm
from botengine.models import StudyPopulation, TrainingTable
from botengine.population.population import MAX_FILE_BYTES, SHIPPED, Population, shipped_population
from markets.claims import ALIASES, PARSERS, ClaimsTable, claims_in
from markets.models import QuestionKind
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.jobs import start_job
from studies.limits import read_limited
from studies.models import Role, Study
from studies.table_import import TableImport, import_page
from studies.trail import record

_PLOT_SIZE = 200


@staff_with(Role.MANAGER, Role.ANALYST)
def populations(request: HttpRequest, study: Study) -> HttpResponse:
    claims = study.questions.filter(kind=QuestionKind.CLAIM)
    context = {
        "shipped": shipped_population().card,
        "populations": study.populations.order_by("pk"),
        "tables": study.training_tables.defer("claims", "outcomes").order_by("pk"),
        "claims": claims.count(),
        "papers": claims.exclude(paper="").count(),
        "read": claims.exclude(features__from_paper={}).filter(features__isnull=False).count(),
        "unreadable": claims.filter(features__paper_error__gt="").order_by("pk")[:20],
        "not_looked_up": claims.filter(features__service_notes__0__isnull=False).order_by("pk")[:20],
    }
    return render(request, "botengine/populations.html", context)


def card_context(population: Population) -> dict[str, Any]:
    card = population.card

    def height(share: float) -> int:
        return round(_PLOT_SIZE * (1 - share))

    return {
        "card": card,
        "design": population.design,
        "features": [(feature_label(name), share) for name, share in card.known.items()],
        "points": [
            {"x": round(_PLOT_SIZE * each.forecast), "y": height(each.observed)}
            | {"low": height(each.low), "high": height(each.high)}
            for each in card.calibration
        ],
    }


def _entry(study: Study, population_id: int | None) -> StudyPopulation | None:
    return None if population_id is None else get_object_or_404(study.populations, pk=population_id)


@staff_with(Role.MANAGER, Role.ANALYST)
def card(request: HttpRequest, study: Study, population_id: int | None = None) -> HttpResponse:
    entry = _entry(study, population_id)
    population = library.population_at(entry.stored_id if entry else None)
    return render(request, "botengine/population.html", {"entry": entry, **card_context(population)})


@staff_with(Role.MANAGER, Role.ANALYST)
def download(request: HttpRequest, study: Study, population_id: int | None = None) -> HttpResponse:
    entry = _entry(study, population_id)
    name = f"{slugify(entry.name if entry else 'shipped') or 'population'}.json"
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    record(study, current_user(request), "exported", what="population")
    content = entry.stored.content if entry else SHIPPED.read_bytes()
    return HttpResponse(content, "application/json", headers=headers)


@staff_with(Role.MANAGER)
@require_POST
def remove(request: HttpRequest, study: Study, population_id: int) -> HttpResponse:
    library.remove_population(get_object_or_404(study.populations, pk=population_id), current_user(request))
    return redirect("populations", study.pk)


@staff_with(Role.MANAGER)
def upload(request: HttpRequest, study: Study) -> HttpResponse:
    form = PopulationUploadForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            population = Population.from_json(read_limited(file, file.name, MAX_FILE_BYTES), file.name)
        except Refused as refusal:
            form.add_error("file", str(refusal))
        else:
            name = form.cleaned_data["name"]
            return redirect(library.add_population(study, population, name, current_user(request)))
    context = {"form": form, "title": _("Add a population file"), "submit": _("Add")}
    return render(request, "botengine/form.html", context)


@staff_with(Role.MANAGER)
def import_table(request: HttpRequest, study: Study) -> HttpResponse:
    plan: TableImport[ClaimsTable, TrainingTable] = TableImport(
        title=_("Train bots: choose the claims"),
        explanation=_(
            "One claim a row, with an id and an outcome (1, 0 or an expert's probability). Every other numeric "
            "column becomes a feature, so leave out any that describes the replication. FReD's file works as it is."
        ),
        columns=[*PARSERS, "outcome"],
        required=["id"],
        aliases=ALIASES,
        read=claims_in,
        store=lambda claims: library.add_training_table(study, claims, current_user(request)),
        describe=lambda kept: _("%d claims have an outcome to train on.") % kept.size,
        done=lambda kept: redirect("train_population", study.pk, kept.pk),
    )
    return import_page(request, plan)


@staff_with(Role.MANAGER)
def train(request: HttpRequest, study: Study, table_id: int) -> HttpResponse:
    table = get_object_or_404(study.training_tables.defer("claims", "outcomes"), pk=table_id)
    form = TrainingForm(request.POST or None, initial={"name": PurePath(table.name).stem[:100]})
    if form.is_valid():
        title = _("Training %s") % form.cleaned_data["name"]
        by = current_user(request)
        return redirect(
            start_job(library.train_population, title, study, by, table_id=table.pk, **form.cleaned_data)
        )
    title = _("Train bots on %(table)s (%(size)d claims)") % {"table": table.name, "size": table.size}
    return render(request, "botengine/form.html", {"form": form, "title": title, "submit": _("Train")})


@staff_with(Role.MANAGER)
@require_POST
def remove_table(request: HttpRequest, study: Study, table_id: int) -> HttpResponse:
    get_object_or_404(study.training_tables.only("pk", "study"), pk=table_id).delete()
    record(study, current_user(request), "training table deleted", table=table_id)
    messages.success(request, _("The table is deleted. Populations trained on it stay."))
    return redirect("populations", study.pk)
