"""Making forecasts, seeing their working, and giving them a part in an event."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from botengine.forecaster.arranging import save_part, start_forecasts
from botengine.forecaster.forms import ENSEMBLE_LABELS, SOURCE_LABELS, CutoffForm, PartForm
from botengine.forecaster.models import Forecast, Part, Setup
from botengine.forecaster.standing import forecastable, standing_forecasts
from markets.models import Event, EventState, Question
from markets.views.access import event_staff_with
from studies.access import current_user, holds, roles_in, staff_with
from studies.errors import Refused
from studies.models import Role, Study

PER_PAGE = 50


def _is_managers_post(request: HttpRequest) -> bool:
    if request.method == "POST" and not holds(roles_in(request), [Role.MANAGER]):
        raise PermissionDenied
    return request.method == "POST"


def _start(request: HttpRequest, study: Study, questions: list[Question]) -> HttpResponse:
    form = CutoffForm(request.POST)
    if not form.is_valid():
        raise Refused(_("The cut-off is not a date."))
    return redirect(start_forecasts(study, questions, form.cleaned_data["cutoff"], current_user(request)))


def _without_forecast(questions: Iterable[Question]) -> list[Question]:
    standing = standing_forecasts(questions := list(questions))
    return [question for question in questions if question.pk not in standing]


def _context(study: Study) -> dict[str, Any]:
    return {"setup": Setup.objects.filter(study=study).first(), "cutoff_form": CutoffForm()}


def _rows(questions: Iterable[Question], forecasts: Mapping[Any, Forecast]) -> list[tuple[Question, Any]]:
    return [(question, forecasts.get(question.pk)) for question in questions]


@staff_with(Role.MANAGER, Role.ANALYST)
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    if _is_managers_post(request):
        return _start(request, study, _without_forecast(forecastable(study)))
    page = Paginator(forecastable(study), PER_PAGE).get_page(request.GET.get("page"))
    rows = _rows(page, standing_forecasts(page, with_failures=True))
    return render(request, "forecaster/overview.html", {**_context(study), "page": page, "rows": rows})


@staff_with(Role.MANAGER, Role.ANALYST)
def of_question(request: HttpRequest, study: Study, question_id: int) -> HttpResponse:
    question = get_object_or_404(study.questions, pk=question_id)
    if _is_managers_post(request) and question.is_yes_no:
        return _start(request, study, [question])
    context = {
        "question": question,
        "forecasts": question.model_forecasts.defer("working").order_by("-pk")[:PER_PAGE],
        "standing": standing_forecasts([question]).get(question.pk),
    }
    return render(request, "forecaster/question.html", _context(study) | context)


@staff_with(Role.MANAGER, Role.ANALYST)
def forecast(request: HttpRequest, study: Study, forecast_id: int) -> HttpResponse:
    forecast = get_object_or_404(study.model_forecasts, pk=forecast_id)
    working = forecast.working
    articles = [{**each, "source": SOURCE_LABELS[each["source"]]} for each in working["articles"]]
    context = {
        "forecast": forecast,
        "working": working,
        "ensemble": ENSEMBLE_LABELS[working["ensemble"]],
        "used": [each for each in articles if not each["excluded"]],
        "left_out": [each for each in articles if each["excluded"]],
        "reasonings": [*working["reasonings"], *filter(None, [working["verdict"]])],
    }
    return render(request, "forecaster/forecast.html", context)


@event_staff_with(Role.MANAGER, Role.ANALYST)
def in_event(request: HttpRequest, event: Event) -> HttpResponse:
    questions = [question for question in event.questions if question.is_yes_no]
    if _is_managers_post(request) and "role" not in request.POST:
        return _start(request, event.study, _without_forecast(questions))
    part = Part.objects.filter(event=event).first() or Part(event=event, cash_micros=event.endowment_micros)
    form = PartForm(request.POST or None, instance=part)
    if form.is_valid():
        save_part(part, current_user(request))
        messages.success(request, _("The forecaster's part is saved."))
        return redirect(request.path)
    is_fixed = event.state not in (EventState.DRAFT, EventState.SCHEDULED)
    entered = Forecast.objects.filter(entries__event=event).defer("working")
    forecasts: Mapping[Any, Forecast] = (
        {each.question_id: each for each in entered}
        if is_fixed
        else standing_forecasts(questions, with_failures=True)
    )
    context = {
        "form": form,
        "part": part,
        "is_fixed": is_fixed,
        "rows": _rows(questions, forecasts),
        "missing": sum(
            each.pk not in forecasts or forecasts[each.pk].probability is None for each in questions
        ),
        "has_public_outcome": any(question.outcome_is_public for question in questions),
    }
    return render(request, "forecaster/event.html", _context(event.study) | context)
