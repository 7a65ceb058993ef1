"""Staff pages for setting up and running an event."""

from collections.abc import Callable
from typing import Any

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from markets.api.authentication import READING_ROLES
from markets.api_tokens import add_api_bot, staff_token
from markets.event_day.monitor import arms_of, rows_in_drawn_order
from markets.event_day.presets import DEFAULT_PRESET, PRESETS
from markets.forms.events import EventForm, ScheduleForm
from markets.lifecycle import (
    close_event,
    delete_draft,
    open_event,
    pause_event,
    publish_event,
    require_state,
    resume_event,
    save_draft,
    schedule_event,
)
from markets.models import Event, EventState, Question
from markets.settlement import draw_paying_market, settle_event
from markets.views.access import event_staff_with
from participants.models import ParticipantKind
from studies.access import current_user, staff_with
from studies.links import absolute_url
from studies.models import Role, Study, User

ACTIONS: dict[str, Callable[[Event, User], None]] = {
    "publish": publish_event,
    "open": open_event,
    "pause": pause_event,
    "resume": resume_event,
    "close": close_event,
    "draw": draw_paying_market,
    "settle": settle_event,
    "delete": delete_draft,
}


@staff_with(Role.MANAGER, Role.ANALYST)
def events(request: HttpRequest, study: Study) -> HttpResponse:
    listed = study.events.annotate(people=Count("seats")).order_by("-pk")
    return render(request, "markets/events.html", {"events": listed})


def _edit(request: HttpRequest, event: Event, **context: Any) -> HttpResponse:
    form = EventForm(request.POST or None, event)
    if form.is_valid():
        return redirect(save_draft(event, form.cleaned_data["questions"], by=current_user(request)))
    return render(request, "markets/edit_event.html", {"form": form, "event": event, **context})


@staff_with(Role.MANAGER)
def new_event(request: HttpRequest, study: Study) -> HttpResponse:
    key = request.GET.get("preset", DEFAULT_PRESET)
    if key not in PRESETS:
        raise Http404
    return _edit(request, PRESETS[key].new_event(study), presets=PRESETS, chosen_preset=key)


@event_staff_with(Role.MANAGER)
def edit_event(request: HttpRequest, event: Event) -> HttpResponse:
    require_state(event, EventState.DRAFT)
    return _edit(request, event)


def reload_if_state_changed(request: HttpRequest, event: Event) -> HttpResponse | None:
    """For a page that refreshes a part of itself, and says in `state` what it was drawn for."""
    if "HX-Request" in request.headers and request.GET.get("state") != event.state:
        return HttpResponse(headers={"HX-Refresh": "true"})
    return None


def _summary(event: Event) -> dict[str, Any]:
    return {
        "event": event,
        "rows": rows_in_drawn_order(event),
        "arms": arms_of(event),
        "people": event.seats.aggregate(joined=Count("pk"), arrived=Count("arrived_at")),
        "gaps": event.gaps.order_by("-pk")[:3],
    }


def _awaited(drawn: list[Question]) -> Question | None:
    """The question whose outcome must be recorded before the event can be settled."""
    for question in drawn:
        if not hasattr(question, "resolution"):
            return question
        if question.resolution.outcome is not None:
            break
    return None


def _overview(request: HttpRequest, event: Event, schedule_form: ScheduleForm) -> HttpResponse:
    context = _summary(event)
    context.update(schedule_form=schedule_form, join_link=absolute_url(event.join_url))
    if event.drawn_at:
        context["awaited"] = _awaited([row["question"] for row in context["rows"]])
    return render(request, "markets/event.html", context)


@event_staff_with(Role.MANAGER, Role.ANALYST)
def event(request: HttpRequest, event: Event) -> HttpResponse:
    if "HX-Request" in request.headers:
        reload = reload_if_state_changed(request, event)
        return reload or render(request, "markets/event_summary.html", _summary(event))
    return _overview(request, event, ScheduleForm(None, event))


@event_staff_with(Role.MANAGER)
@require_POST
def schedule(request: HttpRequest, event: Event) -> HttpResponse:
    form = ScheduleForm(request.POST, event)
    if not form.is_valid():
        return _overview(request, event, form)
    schedule_event(event, form.cleaned_data["starts_at"], by=current_user(request))
    return redirect(event)


@event_staff_with(Role.MANAGER)
@require_POST
def act(request: HttpRequest, event: Event, action: str) -> HttpResponse:
    if action not in ACTIONS:
        raise Http404
    ACTIONS[action](event, current_user(request))
    if event.state in (EventState.OPEN, EventState.PAUSED):
        return redirect("live_console", event.study_id, event.pk)
    return redirect(event) if event.pk else redirect("events", event.study_id)


def _api_page(request: HttpRequest, event: Event, token: str | None) -> HttpResponse:
    bots = event.seats.filter(participant__kind=ParticipantKind.BOT).select_related("participant")
    return render(request, "markets/api.html", {"event": event, "token": token, "bots": bots})


@event_staff_with(*READING_ROLES)
def event_api(request: HttpRequest, event: Event) -> HttpResponse:
    token = staff_token(event.study, current_user(request)) if request.method == "POST" else None
    return _api_page(request, event, token)


@event_staff_with(Role.MANAGER)
@require_POST
def add_bot(request: HttpRequest, event: Event) -> HttpResponse:
    return _api_page(request, event, add_api_bot(event, by=current_user(request)))
