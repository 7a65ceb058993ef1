"""The Rehearse tab: previews, fast runs, and what a run came to."""

from statistics import median_low
from typing import Any

from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from console.forms import PreviewForm, RehearsalForm
from console.practice_copy import KEPT_REHEARSALS, finished_rehearsals
from console.preview import end_preview, preview
from console.rehearsal import MAX_TICKS, running_job, start_rehearsal, totals_paid
from markets.event_day.monitor import arms_of, people_of, rows_in_drawn_order
from markets.models import Event
from markets.views.access import event_staff_with
from studies.access import current_user
from studies.errors import Refused
from studies.models import Role


@event_staff_with(Role.MANAGER)
def rehearse(request: HttpRequest, event: Event) -> HttpResponse:
    form = RehearsalForm(request.POST or None, event)
    if form.is_valid():
        return redirect(start_rehearsal(event, current_user(request), **form.cleaned_data))
    cost = Sum("copy__study__participants__pay_lines__amount_micros", default=0)
    context = {
        "event": event,
        "form": form,
        "preview_form": PreviewForm(None, event),
        "rehearsals": finished_rehearsals(event).annotate(cost_micros=cost)[:KEPT_REHEARSALS],
        "job": running_job(event, current_user(request)),
        "is_shortened": event.duration_ticks > MAX_TICKS,
    }
    return render(request, "console/rehearse.html", context)


@event_staff_with(Role.MANAGER)
@require_POST
def start_preview(request: HttpRequest, event: Event) -> HttpResponse:
    form = PreviewForm(request.POST, event)
    if not form.is_valid():
        raise Refused(_("The event has changed. Choose the step again."))
    return redirect(preview(event, current_user(request), **form.cleaned_data).join_url)


@event_staff_with(Role.MANAGER)
@require_POST
def leave_preview(request: HttpRequest, event: Event) -> HttpResponse:
    for each in event.rehearsals.filter(previewer=current_user(request)):
        end_preview(each)
    return redirect("rehearse", event.study_id, event.pk)


@event_staff_with(Role.MANAGER)
def rehearsal(request: HttpRequest, event: Event, rehearsal_id: int) -> HttpResponse:
    run = get_object_or_404(finished_rehearsals(event).select_related("copy__study"), pk=rehearsal_id)
    copy = run.copy
    totals = [total for _who, total in totals_paid(copy)]
    context: dict[str, Any] = {
        "event": event,
        "run": run,
        "copy": copy,
        "rows": rows_in_drawn_order(copy),
        "arms": arms_of(copy),
        "cost_micros": sum(totals),
        "fees_micros": copy.fee_micros * len(totals),
        "pay": {"least": min(totals), "median": median_low(totals), "most": max(totals)},
        "short": sum(person.is_short for person in people_of(copy)),
    }
    return render(request, "console/rehearsal.html", context)
