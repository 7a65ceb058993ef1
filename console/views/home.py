from django.contrib import messages
from django.db import DatabaseError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from console.checklist import checklist, current_event
from console.demo_claims import DEMO_CLAIMS
from console.practice import add_claims
from markets.heartbeat import ticks_are_on_time
from markets.models import Seat
from studies.access import ANY_STAFF, current_user, holds, public, roles_in, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.staffing import lock_study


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
        "participations": user.participations.filter(study__copy_of=None).select_related("study"),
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
        "offers_examples": is_in_charge and not study.questions.exists(),
        "events": study.events.order_by("-pk")[:10],
    }
    return render(request, "console/study.html", context)


@staff_with(Role.MANAGER)
@require_POST
@transaction.atomic
def add_examples(request: HttpRequest, study: Study) -> HttpResponse:
    lock_study(study)
    if study.questions.exists():
        raise Refused(_("This study already has questions."))
    add_claims(study, DEMO_CLAIMS, current_user(request), are_public=True)
    messages.success(
        request,
        _("Four well-known claims were added. Their outcomes can be looked up."),
    )
    return redirect(study)


@public
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        problem = "" if ticks_are_on_time() else "Ticks are late."
    except DatabaseError:
        problem = "The database does not answer."
    return HttpResponse(problem or "OK", status=503 if problem else 200, content_type="text/plain")
