"""The live console, and what staff do from it."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from markets.admission.places import waiting_to_get_in
from markets.event_day.copying import copy_event
from markets.event_day.log import latest_entries
from markets.event_day.models import HelpRequest
from markets.event_day.monitor import Person, arms_of, clock_health, market_rows, people_of
from markets.event_day.notices import MAX_LENGTH, announce, answer_request
from markets.forms.events import ExtendForm
from markets.journey import Step
from markets.lifecycle import extend_event
from markets.models import Event
from markets.seating import admit_seat, remove_seat
from markets.views.access import event_staff_with
from markets.views.events import reload_if_state_changed
from studies.access import current_user
from studies.errors import Refused
from studies.models import Role

PEOPLE_PER_PAGE = 25
QUESTIONS_SHOWN = 10
LOG_ENTRIES_SHOWN = 12

_GROUPS: dict[str, Callable[[Person], bool]] = {
    "stuck": lambda person: person.trouble != "",
    "short": lambda person: person.is_short,
    "online": lambda person: person.is_online,
}


def _people(request: HttpRequest, event: Event) -> dict[str, Any]:
    people, shown = people_of(event), request.GET.get("show", "")
    counts = {name: sum(map(belongs, people)) for name, belongs in _GROUPS.items()}
    at_step = Counter(person.step for person in people)
    groups = [
        ("", _("Everyone"), len(people)),
        ("stuck", _("Stuck"), counts["stuck"]),
        ("short", _("Short of the minimum"), counts["short"]),
        ("online", _("Online"), counts["online"]),
        *((step.value, step.label, at_step[step]) for step in Step),
    ]
    belongs = _GROUPS.get(shown, lambda person: not shown or person.step == shown)
    listed = list(filter(belongs, people))
    if (number := request.GET.get("number", "").strip()).isdecimal():
        listed = [person for person in listed if str(person.seat.participant.number) == number]
    return {
        "counts": counts | {"joined": len(people)},
        "groups": [group for group in groups if group[2] or group[0] in ("", shown)],
        "shown": shown,
        "page": Paginator(listed, PEOPLE_PER_PAGE).get_page(request.GET.get("page")),
    }


@event_staff_with(Role.MANAGER)
def live_console(request: HttpRequest, event: Event) -> HttpResponse:
    if reload := reload_if_state_changed(request, event):
        return reload
    rows = market_rows(event)
    with_people = [market for row in rows for market in row["markets"][:-1]]
    unanswered = HelpRequest.objects.filter(seat__event=event, answered_at=None)
    context = {
        "event": event,
        "rows": rows,
        "arms": arms_of(event),
        "human_trades": sum(market.human_trades for market in with_people),
        "bot_trades": sum(market.bot_trades for market in with_people),
        "clock": clock_health(event),
        "unanswered": unanswered.select_related("seat__participant").order_by("pk")[:QUESTIONS_SHOWN],
        "unanswered_count": unanswered.count(),
        "waiting_count": 0 if event.has_ended else waiting_to_get_in(event).count(),
        "announcements": event.announcements.order_by("-pk")[:3],
        "log": latest_entries(event, LOG_ENTRIES_SHOWN),
        "extend_form": ExtendForm(),
        "max_length": MAX_LENGTH,
    }
    return render(request, "markets/event_day/console.html", context | _people(request, event))


def _back(request: HttpRequest, event: Event, news: str) -> HttpResponse:
    messages.success(request, news)
    return redirect("live_console", event.study_id, event.pk)


@event_staff_with(Role.MANAGER)
@require_POST
def extend(request: HttpRequest, event: Event) -> HttpResponse:
    form = ExtendForm(request.POST)
    if not form.is_valid():
        raise Refused(_("Give the time to add as a whole number, 1 or more."))
    extend_event(event, form.cleaned_data["amount"] * form.cleaned_data["unit"], by=current_user(request))
    return _back(request, event, _("The time was added."))


@event_staff_with(Role.MANAGER)
@require_POST
def make_announcement(request: HttpRequest, event: Event) -> HttpResponse:
    announce(event, request.POST.get("text", ""), by=current_user(request))
    return _back(request, event, _("The announcement was sent."))


@event_staff_with(Role.MANAGER)
@require_POST
def answer(request: HttpRequest, event: Event, request_id: int) -> HttpResponse:
    asked = get_object_or_404(HelpRequest, pk=request_id, seat__event=event)
    text = None if "set_aside" in request.POST else request.POST.get("text", "")
    answer_request(asked, text, by=current_user(request))
    return _back(request, event, _("The answer was sent.") if text else _("The question was set aside."))


@event_staff_with(Role.MANAGER)
@require_POST
def admit(request: HttpRequest, event: Event, seat_id: int) -> HttpResponse:
    seat = get_object_or_404(event.seats, pk=seat_id)
    admit_seat(seat, by=current_user(request))
    return _back(request, event, _("%s is in. Their page moves on at their next click.") % seat.participant)


@event_staff_with(Role.MANAGER)
@require_POST
def remove(request: HttpRequest, event: Event, seat_id: int) -> HttpResponse:
    seat = get_object_or_404(event.seats, pk=seat_id)
    remove_seat(seat, by=current_user(request))
    return _back(request, event, _("%s was removed.") % seat.participant)


@event_staff_with(Role.MANAGER)
@require_POST
def copy(request: HttpRequest, event: Event) -> HttpResponse:
    draft = copy_event(event, by=current_user(request))
    messages.success(
        request, _("This is a new draft with the same settings. Rename it and choose its questions.")
    )
    return redirect("edit_event", draft.study_id, draft.pk)
