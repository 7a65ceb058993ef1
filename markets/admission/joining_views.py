"""The pages that someone sees until they have a place."""

import secrets

from allauth.account.models import EmailAddress
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from markets.admission.letters import event_calendar
from markets.admission.models import Application, ApplicationState, entrance_of
from markets.admission.places import apply, fill_places, free_places, joining_obstacle, place_in_queue
from markets.admission.prolific import arrive_from_prolific, prolific_id
from markets.journey import Step
from markets.models import Event, EventState, Seat
from markets.seating import join_event
from markets.views.access import at_step, step_url
from participants.account_adapter import AFTER_VERIFYING
from participants.consent import has_consented
from participants.enrolment import enrol
from participants.forms import EligibilityForm
from participants.mail import mail_is_configured
from participants.protocol import protocol_of
from participants.views import consent_step
from participants.views.accounts import sign_in_as
from studies.access import current_user, public, with_rule
from studies.errors import Refused
from studies.rate_limits import is_over_limit
from studies.tables.download import file_download


def _published(slug: str) -> Event:
    return get_object_or_404(Event.objects.exclude(state=EventState.DRAFT).select_related("study"), slug=slug)


def _way_on(request: HttpRequest, event: Event) -> HttpResponse | None:
    """For someone who has already joined or applied."""
    if not request.user.is_authenticated:
        return None
    if seat := event.seats.filter(participant__user=current_user(request)).first():
        return redirect(step_url(seat))
    applied = event.applications.exclude(state=ApplicationState.INVITED)
    if applied.filter(participant__user=current_user(request)).exists():
        return redirect("application", event.slug)
    return None


class _Door:
    """The page that describes an event and asks the eligibility questions."""

    def __init__(self, request: HttpRequest, event: Event) -> None:
        self.request, self.event = request, event
        self.form = EligibilityForm(request.POST if request.method == "POST" else None, event.study)
        self.obstacle = joining_obstacle(event)
        self._key = f"ineligible:{event.study_id}"

    def is_passed(self) -> bool:
        if self.obstacle or self._key in self.request.session or not self.form.is_valid():
            return False
        if not self.form.is_eligible and not self.event.study.is_practice:
            # Only that they were turned away is remembered, so that Back does not offer another try.
            self.request.session[self._key] = True
            return False
        return True

    def show(self, **context: object) -> HttpResponse:
        if self._key in self.request.session and not self.obstacle:
            self.obstacle = _("Thank you for your interest. You are not eligible for this study.")
        context |= {
            "event": self.event,
            "form": self.form,
            "obstacle": self.obstacle,
            "is_full": free_places(self.event) == 0,
            "minimum_age": protocol_of(self.event.study).minimum_age,
            "has_mail": mail_is_configured(),
        }
        return render(self.request, "markets/journey/join.html", context)


@public
def join(request: HttpRequest, slug: str) -> HttpResponse:
    event = _published(slug)
    if onward := _way_on(request, event):
        return onward
    door, study = _Door(request, event), event.study
    user = current_user(request) if request.user.is_authenticated else None
    needs_approval = not study.is_practice and not (
        user and event.applications.filter(participant__user=user).exists()
    )
    if needs_approval and not entrance_of(event).open_sign_up:
        door.obstacle = door.obstacle or _(
            "This event is by invitation. Open the personal link that you were sent."
        )
    if user is None or door.obstacle:
        return door.show(needs_approval=needs_approval)
    if needs_approval and mail_is_configured() and user.email:
        address, _is_new = EmailAddress.objects.get_or_create({"primary": True}, user=user, email=user.email)
        if not address.verified:
            return _ask_to_verify(request, event, address)
    if not door.is_passed():
        return door.show(needs_approval=needs_approval, may_join=True)
    with transaction.atomic():
        participant = enrol(study, user)
        if study.is_practice:
            join_event(event, participant)
        else:
            apply(event, participant)
    return redirect(request.path)


def _ask_to_verify(request: HttpRequest, event: Event, address: EmailAddress) -> HttpResponse:
    request.session[AFTER_VERIFYING] = request.path
    if "resend" not in request.POST:
        return render(request, "markets/admission/verify.html", {"event": event})
    if is_over_limit("verification", address.pk, per_minute=1):
        raise Refused(_("One has just been queued. Wait a minute before asking for another."))
    address.send_confirmation(request)
    messages.success(request, _("Another message is queued."))
    return redirect(request.path)


@public
def prolific_arrival(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    event = _published(slug)
    if not secrets.compare_digest(token, entrance_of(event).prolific_token):
        raise Http404
    pid, door = prolific_id(request.GET.get("PROLIFIC_PID", "")), _Door(request, event)
    known = event.study.participants.filter(
        identity__prolific_id=pid, user__isnull=False, user=request.user.pk
    ).first()
    if known and (onward := _way_on(request, event)):
        return onward
    if free_places(event) == 0:
        door.obstacle = door.obstacle or _("This event is full.")
    if not door.is_passed():
        return door.show(may_join=True, from_prolific=True)
    if known:
        with transaction.atomic():
            apply(event, enrol(event.study, known.user), is_approved=True)
        return redirect(event.join_url)
    try:
        participant, link = arrive_from_prolific(event, pid)
    except Refused as refusal:
        door.obstacle = str(refusal)
        return door.show()
    assert participant.user is not None
    sign_in_as(request, participant.user, event.join_url)
    return render(request, "markets/admission/way_back.html", {"event": event, "link": link})


def _application(request: HttpRequest, slug: str) -> HttpResponse:
    """The consent form, and then the wait for approval or for a place."""
    mine = Application.objects.filter(participant__user=current_user(request))
    applied = get_object_or_404(mine.select_related("event__study", "participant__study"), event__slug=slug)
    event, participant = applied.event, applied.participant
    if applied.state in (ApplicationState.APPLIED, ApplicationState.WAITING) and not event.has_ended:
        if not has_consented(participant):
            return consent_step(request, participant, {"shell": "base.html"})
        if applied.is_approved and applied.state == ApplicationState.APPLIED:
            fill_places(event)
            applied.refresh_from_db()
    if applied.state in (ApplicationState.INVITED, ApplicationState.ADMITTED):
        is_poll = "HX-Request" in request.headers
        return HttpResponse(headers={"HX-Redirect": event.join_url}) if is_poll else redirect(event.join_url)
    context = {
        "event": event,
        "application": applied,
        "place": place_in_queue(applied) if applied.state == ApplicationState.WAITING else None,
        "will_be_mailed": mail_is_configured() and participant.identity.email,
    }
    return render(request, "markets/admission/application.html", context)


application = with_rule(login_required(_application), "participant")


@at_step(list(Step))
def calendar(request: HttpRequest, seat: Seat) -> HttpResponse:
    if (file := event_calendar(seat.event)) is None:
        raise Http404
    return file_download(file, seat.event.name, "ics", "text/calendar; charset=utf-8")
