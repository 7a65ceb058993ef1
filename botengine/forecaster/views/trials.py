"""Back-tests, sweeps, and the fine-tuning examples that a back-test gives."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from botengine.forecaster.arranging import save_recipe, start_trial
from botengine.forecaster.backtesting import COLUMNS, schedule, table_of
from botengine.forecaster.cases import TRAIN, as_question_file, cases_in, layout_of
from botengine.forecaster.examples import FEWEST_EXAMPLES, MARGIN, select_examples
from botengine.forecaster.forms import FORECASTBENCH, ForecastBenchForm, MarginForm, RecipeForm, TrialForm
from botengine.forecaster.jobs import active_setup
from botengine.forecaster.models import Trial, TrialKind
from botengine.forecaster.recipe import recipe_from
from botengine.forecaster.views.setup import setup_of
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.table_import import TableImport, import_page
from studies.tables.reader import Table

PER_PAGE = 50


def _trials(study: Study) -> QuerySet[Trial]:
    return study.forecaster_trials.defer("questions", "resolutions").order_by("-pk")


@staff_with(Role.MANAGER, Role.ANALYST)
def trials(request: HttpRequest, study: Study) -> HttpResponse:
    page = Paginator(_trials(study), PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "forecaster/trials.html", {"page": page})


@staff_with(Role.MANAGER)
def new(request: HttpRequest, study: Study) -> HttpResponse:
    form = TrialForm(request.POST or None)
    if form.is_valid():
        active_setup(study)
        settings = {name: value for name, value in form.cleaned_data.items() if value}
        return redirect(reverse("forecaster_trial_file", args=[study.pk], query=settings))
    context = {"form": form, "heading": _("New back-test or sweep"), "submit": _("Choose the file")}
    return render(request, "forecaster/form.html", context)


@staff_with(Role.MANAGER)
def choose_file(request: HttpRequest, study: Study) -> HttpResponse:
    settings = TrialForm(request.GET)
    if not settings.is_valid():
        return redirect("new_forecaster_trial", study.pk)
    page = _forecastbench_page if settings.cleaned_data["source"] == FORECASTBENCH else _table_page
    return page(request, settings.trial(study))


def _table_page(request: HttpRequest, trial: Trial) -> HttpResponse:
    def fill(table: Table) -> int:
        days = schedule(cases_in(table, trial.are_claims), trial.split, trial.on, trial.limit)
        trial.name, trial.questions = table.name, as_question_file(table)
        return len({case.problem.id for case, _day in days})

    layout = layout_of(trial.are_claims)
    plan = TableImport(
        title=_("%s: choose the questions") % trial.get_kind_display(),
        explanation=_("Its columns may be: %s. Importing it starts the run.") % ", ".join(layout.columns),
        columns=layout.columns,
        required=layout.required,
        aliases=layout.aliases,
        read=fill,
        store=lambda count: (start_trial(trial, current_user(request)), count),
        describe=lambda started: _("Questions that will be forecast: %d.") % started[1],
        done=lambda started: redirect(started[0]),
    )
    return import_page(request, plan)


def _forecastbench_page(request: HttpRequest, trial: Trial) -> HttpResponse:
    form = ForecastBenchForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        try:
            form.fill(trial)
            return redirect(start_trial(trial, current_user(request)))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    heading = _("%s: choose the questions") % trial.get_kind_display()
    return render(request, "forecaster/form.html", {"form": form, "heading": heading, "submit": _("Start")})


@staff_with(Role.MANAGER, Role.ANALYST)
def trial(request: HttpRequest, study: Study, trial_id: int) -> HttpResponse:
    trial = get_object_or_404(_trials(study), pk=trial_id)
    report = trial.report or {}
    forecasts = trial.forecasts.order_by("pk").values(
        "pk", "title", "probability", "working__date", "working__crowd", "working__outcome"
    )
    context = {
        "trial": trial,
        "report": report,
        "columns": COLUMNS.values(),
        "selections": table_of(report.get("selections", {})),
        "settings": [(RecipeForm.base_fields[row["setting"]].label, row) for row in report.get("trials", [])],
        "page": Paginator(forecasts, PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "forecaster/trial.html", context)


@staff_with(Role.MANAGER)
@require_POST
def resume(request: HttpRequest, study: Study, trial_id: int) -> HttpResponse:
    return redirect(start_trial(get_object_or_404(_trials(study), pk=trial_id), current_user(request)))


@staff_with(Role.MANAGER)
@require_POST
def adopt(request: HttpRequest, study: Study, trial_id: int) -> HttpResponse:
    report = get_object_or_404(_trials(study), pk=trial_id).report
    if not report:
        raise Http404
    save_recipe(setup_of(request, study), recipe_from(report["recipe"]), current_user(request))
    messages.success(request, _("The method is saved. It applies to new forecasts."))
    return redirect("forecaster_method", study.pk)


@staff_with(Role.MANAGER, Role.ANALYST)
def examples(request: HttpRequest, study: Study, trial_id: int) -> HttpResponse:
    trial = get_object_or_404(_trials(study), pk=trial_id, kind=TrialKind.BACKTEST)
    form = MarginForm({"margin": request.GET.get("margin", MARGIN)})
    margin = form.cleaned_data["margin"] if form.is_valid() else MARGIN
    forecasts = trial.forecasts.filter(working__split=TRAIN).order_by("pk").values_list("working", flat=True)
    selection = select_examples(forecasts.iterator(100), margin)
    if "download" in request.GET and form.is_valid():
        headers = {"Content-Disposition": 'attachment; filename="examples.jsonl"'}
        return HttpResponse(selection.as_jsonl(), content_type="application/jsonl", headers=headers)
    context = {
        "trial": trial,
        "form": form,
        "margin": margin,
        "selection": selection,
        "fewest": FEWEST_EXAMPLES,
    }
    return render(request, "forecaster/examples.html", context)
