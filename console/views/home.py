from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from console.checklist import checklist, current_event
from markets.heartbeat import ticks_are_on_time
from markets.models import Seat
from participants.models import Consent
from studies.access import ANY_STAFF, current_user, holds, public, roles_in, staff_with
from studies.models import Role, Study


@public
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "console/welcome.html")
    user = current_user(request)
    context = {
        "studies": Study.objects.filter(staff__user=user).distinct().order_by("-pk"),
        "seats": Seat.objects.filter(participant__user=user, event__study__copy_of=None)
        .select_related("event__study")
        .order_by("-pk"),
        "consents": Consent.objects.filter(participant__user=user, form__study__copy_of=None).select_related(
            "form__study"
        ),
    }
    return render(request, "console/home.html", context)


@staff_with(*ANY_STAFF)
def study(request: HttpRequest, study: Study) -> HttpResponse:
    event = current_event(study)
    is_in_charge = holds(roles_in(request), [Role.MANAGER]) and not study.copy_of_id
    context = {
        "event": event,
        "checklist": checklist(study, event, holds(roles_in(request), [Role.FINANCE]))
        if is_in_charge
        else [],
        "events": study.events.order_by("-pk")[:10],
    }
    return render(request, "console/study.html", context)


@public
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        problem = "" if ticks_are_on_time() else "Ticks are late."
    except DatabaseError:
        problem = "The database does not answer."
    return HttpResponse(problem or "OK", status=503 if problem else 200, content_type="text/plain")
