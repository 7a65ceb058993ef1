from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from markets.heartbeat import ticks_are_on_time
from markets.models import Seat
from participants.consent import current_form
from participants.models import Consent
from studies.access import ANY_STAFF, current_user, public, staff_with
from studies.models import Study


@public
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "console/welcome.html")
    user = current_user(request)
    context = {
        "studies": Study.objects.filter(staff__user=user).distinct().order_by("-pk"),
        "seats": Seat.objects.filter(participant__user=user).select_related("event__study").order_by("-pk"),
        "consents": Consent.objects.filter(participant__user=user).select_related("form__study"),
    }
    return render(request, "console/home.html", context)


@staff_with(*ANY_STAFF)
def study(request: HttpRequest, study: Study) -> HttpResponse:
    steps = [
        (_("Write the consent form"), current_form(study) is not None, "edit_consent"),
        (_("Import the claims"), study.questions.exists(), "import_questions"),
        (_("Attach their papers"), study.questions.exclude(paper="").exists(), "questions"),
        (_("Set up an event"), study.events.exists(), "new_event"),
    ]
    checklist = [
        {"label": label, "done": done, "url": reverse(name, args=[study.pk])} for label, done, name in steps
    ]
    return render(
        request, "console/study.html", {"checklist": checklist, "events": study.events.order_by("-pk")[:10]}
    )


@public
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        problem = "" if ticks_are_on_time() else "Ticks are late."
    except DatabaseError:
        problem = "The database does not answer."
    return HttpResponse(problem or "OK", status=503 if problem else 200, content_type="text/plain")
