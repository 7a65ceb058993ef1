"""A survey that is sent by itself: joining, consent, its pages and its thanks, all at one address."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from participants.consent import has_consented
from participants.enrolment import enrol
from participants.forms import EligibilityForm
from participants.protocol import enrolment_obstacle
from participants.views import consent_step
from studies.access import current_user, public
from surveys.administering import has_finished
from surveys.models import Administration, Audience
from surveys.views.answering import survey_step


@public
def take(request: HttpRequest, slug: str) -> HttpResponse:
    administration = get_object_or_404(Administration.objects.select_related("instrument__study"), slug=slug)
    study, participant = administration.instrument.study, None
    if request.user.is_authenticated:
        participant = study.participants.filter(user=current_user(request)).first()
    context = {
        "shell": "surveys/alone/shell.html",
        "administration": administration,
        "study": study,
        "survey_title": administration.name,
        "participant": participant,
    }
    if participant and participant.withdrawn_at:
        return _notice(request, context, _("You have withdrawn from this study."))
    if participant and has_finished(administration.pk, participant):
        return _notice(request, context, _("Thank you. Your answers have been recorded."))
    if not administration.is_open:
        return _notice(request, context, _("This survey is closed."))
    if participant is None:
        return _join(request, administration, context)
    if not has_consented(participant):
        return consent_step(request, participant, context)
    return survey_step(request, administration, participant, context, may_decline=True)


def _notice(request: HttpRequest, context: dict[str, Any], notice: str) -> HttpResponse:
    return render(request, "surveys/alone/door.html", {**context, "notice": notice})


def _join(request: HttpRequest, administration: Administration, context: dict[str, Any]) -> HttpResponse:
    study, takes_new = administration.instrument.study, administration.audience == Audience.ANYONE
    if not request.user.is_authenticated:
        return render(request, "surveys/alone/door.html", {**context, "takes_new": takes_new})
    if not takes_new:
        return _notice(request, context, _("This survey is for people who have already joined the study."))
    if obstacle := enrolment_obstacle(study):
        return _notice(request, context, obstacle)
    form = EligibilityForm(request.POST if request.method == "POST" else None, study)
    if not form.is_valid():
        return render(request, "surveys/alone/door.html", {**context, "form": form})
    if not form.is_eligible:
        return _notice(
            request, context, _("Thank you, but this study needs other participants. Nothing was stored.")
        )
    enrol(study, current_user(request))
    return redirect(request.path)
