"""An event's people, as its managers see them."""

import base64
from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Case, Count, Exists, OuterRef, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from markets.admission import places
from markets.admission.cost import cost_range
from markets.admission.forms import ChosenForm, EntranceForm, InvitationForm
from markets.admission.invitations import Invitation, invite, people_in_table
from markets.admission.known_outcomes import mark_public, unconfirmed, who_knew
from markets.admission.models import ApplicationState, entrance_of
from markets.admission.prolific import study_url
from markets.models import Event
from markets.views.access import event_staff_with
from participants.consent import consenting
from participants.mail import mail_is_configured
from participants.models import Identity
from participants.repeats import repeated_addresses, repeated_names
from studies.access import current_user
from studies.links import absolute_url
from studies.models import Role
from studies.table_import import TableImport, import_page
from studies.tables.formats import FORMATS, Sheet
from studies.trail import record, record_look

PAGE_SIZE = 100
DECISIONS = {"approve": places.approve, "decline": places.decline, "admit": places.admit}


@event_staff_with(Role.MANAGER)
def people(request: HttpRequest, event: Event) -> HttpResponse:
    study, entrance = event.study, entrance_of(event)
    form = EntranceForm(request.POST if request.method == "POST" else None, instance=entrance)
    if form.is_valid():
        with transaction.atomic():
            form.save()
            record(study, current_user(request), "entrance changed", event=event.pk, fields=form.changed_data)
            places.fill_places(event)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    states = ["applied", "waiting", "invited", "admitted", "declined"]
    applications = event.applications.select_related("participant__identity").annotate(
        has_signed=Exists(consenting(study.pk).filter(pk=OuterRef("participant"))),
        is_seated=Exists(event.seats.filter(participant=OuterRef("participant"), is_active=True)),
        rank=Case(*(When(state=state, then=rank) for rank, state in enumerate(states))),
    )
    page = Paginator(applications.order_by("rank", "queued_at", "pk"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    if page.paginator.count:
        record_look(study, current_user(request), "event people", event=event.pk)
    counts = dict(event.applications.values_list("state").annotate(Count("pk")))
    context = {
        "event": event,
        "form": form,
        "page": page,
        "taken": places.places_taken(event),
        "to_approve": places.waiting_to_get_in(event).filter(is_approved=False).count(),
        "waiting": counts.get(ApplicationState.WAITING, 0),
        "repeated_addresses": repeated_addresses(study),
        "repeated_names": repeated_names(study),
        "obstacle": places.joining_obstacle(event),
        "unconfirmed": unconfirmed(event),
        "has_mail": mail_is_configured(),
        "join_link": absolute_url(event.join_url),
        "prolific_link": study_url(entrance) if entrance.prolific_token else None,
    }
    return render(request, "markets/admission/people.html", context)


@event_staff_with(Role.MANAGER)
@require_POST
def decide(request: HttpRequest, event: Event) -> HttpResponse:
    if (decision := DECISIONS.get(request.POST.get("decision", ""))) is None:
        raise Http404
    chosen = ChosenForm(request.POST, event.applications.values_list("pk", flat=True)).ids()
    decision(event, chosen, current_user(request))
    return redirect("event_people", event.study_id, event.pk)


def _links_page(request: HttpRequest, event: Event, invitations: Sequence[Invitation]) -> HttpResponse:
    """The links are stored only as hashes, so their file has to come with this page."""
    rows = [[each.identity.name, each.identity.email, each.link] for each in invitations if each.link]
    file = FORMATS["csv"].write([Sheet("", ["name", "email", "link"], rows)])
    record_look(event.study, current_user(request), "invitations", event=event.pk)
    context = {
        "invitations": invitations,
        "file": base64.b64encode(file).decode(),
        "has_mail": mail_is_configured(),
    }
    return render(request, "markets/admission/links.html", context)


@event_staff_with(Role.MANAGER)
def invite_people(request: HttpRequest, event: Event) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        return _links_page(request, event, invite(event, form.people, current_user(request)))
    context = {"form": form, "has_mail": mail_is_configured(), "obstacle": places.joining_obstacle(event)}
    return render(request, "markets/admission/invite.html", context)


@event_staff_with(Role.MANAGER)
def invite_from_table(request: HttpRequest, event: Event) -> HttpResponse:
    plan = TableImport[list[Identity], list[Invitation]](
        title=_("Invite people from a table"),
        explanation=_("One person a row. A time zone, such as Europe/Paris, sets the times in their e-mail."),
        columns=["email", "name", "time_zone"],
        required=["email"],
        aliases=dict.fromkeys(["e_mail", "email_address", "e_mail_address", "mail"], "email")
        | {"full_name": "name", "timezone": "time_zone"},
        read=people_in_table,
        store=lambda people: invite(event, people, current_user(request)),
        describe=lambda made: _("People to be invited: %d.") % sum(bool(each.link) for each in made),
        done=lambda made: _links_page(request, event, made),
    )
    return import_page(request, plan, "markets/event_page.html")


@event_staff_with(Role.MANAGER)
def known_outcomes(request: HttpRequest, event: Event) -> HttpResponse:
    questions = event.questions
    if request.method == "POST":
        public = [question.pk for question in questions if str(question.pk) in request.POST.getlist("public")]
        mark_public(event, public, "confirmed" in request.POST, current_user(request))
        if not unconfirmed(event):
            messages.success(request, _("Saved."))
            return redirect(event)
        messages.warning(request, _("Saved. Nobody can join until you confirm."))
        return redirect(request.path)
    knew = who_knew(event).values()
    context = {
        "rows": [(question, sum(question.pk in known for known in knew)) for question in questions],
        "is_confirmed": entrance_of(event).confirmed_public and not unconfirmed(event),
    }
    return render(request, "markets/admission/known_outcomes.html", context)


@event_staff_with(Role.MANAGER, Role.FINANCE)
def cost(request: HttpRequest, event: Event) -> HttpResponse:
    asked = request.GET.get("people", "")
    count = int(asked) if asked.isascii() and asked.isdigit() and len(asked) <= 6 else None
    context = {"cost": cost_range(event, count or None), "has_limit": entrance_of(event).places is not None}
    return render(request, "markets/admission/cost.html", context)
