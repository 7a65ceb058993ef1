"""From applying to having a place: approval, the number of places, and the waiting list."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.admission.known_outcomes import unconfirmed
from markets.admission.letters import mail_places
from markets.admission.models import Application, ApplicationState, entrance_of
from markets.locks import lock_event
from markets.models import Event, EventState, Seat
from participants.consent import consenting
from participants.models import Participant, ParticipantKind, Route
from participants.protocol import enrolment_obstacle
from studies.errors import Refused
from studies.models import User
from studies.trail import record


def joining_obstacle(event: Event) -> str:
    """Why nobody can join now, in words for anyone; empty if they can."""
    if event.has_ended:
        return _("This event has ended.")
    if event.state == EventState.DRAFT or unconfirmed(event):
        return _("This event is not taking sign-ups yet.")
    return enrolment_obstacle(event.study)


def require_joinable(event: Event) -> None:
    if obstacle := joining_obstacle(event):
        raise Refused(obstacle)


def places_taken(event: Event) -> int:
    return event.seats.filter(is_active=True, participant__kind=ParticipantKind.PERSON).count()


def free_places(event: Event) -> int | None:
    """None if there is no limit."""
    places = entrance_of(event).places
    return None if places is None else max(0, places - places_taken(event))


def waiting_to_get_in(event: Event) -> QuerySet[Application]:
    """Those who have signed, and wait for approval or for a place."""
    waiting = [ApplicationState.APPLIED, ApplicationState.WAITING]
    return event.applications.filter(state__in=waiting, participant__in=consenting(event.study_id))


@transaction.atomic
def apply(event: Event, participant: Participant, is_approved: bool = False) -> None:
    """For someone who has passed the eligibility questions. An invitation counts as approval."""
    lock_event(event)
    require_joinable(event)
    application = event.applications.get_or_create(
        participant=participant, defaults={"is_approved": is_approved}
    )[0]
    if application.state == ApplicationState.INVITED:
        application.state = ApplicationState.APPLIED
        application.save(update_fields=["state"])
    fill_places(event)


@transaction.atomic
def fill_places(event: Event) -> None:
    """Queue those who are approved and have signed, and give the free places to the head of the queue."""
    lock_event(event)
    if joining_obstacle(event):
        return
    ready = waiting_to_get_in(event).filter(state=ApplicationState.APPLIED, is_approved=True)
    ready.update(state=ApplicationState.WAITING, queued_at=timezone.now())
    _seat(event, list(_queue(event)[: free_places(event)]))


def _queue(event: Event) -> QuerySet[Application]:
    return event.applications.filter(state=ApplicationState.WAITING).order_by("queued_at", "pk")


def place_in_queue(application: Application) -> int:
    queue = _queue(application.event).values_list("pk", flat=True)
    return [*queue, application.pk].index(application.pk) + 1


def _seat(event: Event, applications: Sequence[Application]) -> None:
    if applications:
        people = [application.participant_id for application in applications]
        Seat.objects.bulk_create(
            (Seat(event=event, participant_id=who) for who in people), ignore_conflicts=True
        )
        event.applications.filter(participant__in=people).update(
            state=ApplicationState.ADMITTED, is_approved=True
        )
        mail_places(event, people)


def _undecided(event: Event, ids: Collection[int]) -> QuerySet[Application]:
    lock_event(event)
    chosen = event.applications.filter(pk__in=ids, participant__withdrawn_at=None)
    return chosen.exclude(state=ApplicationState.ADMITTED)


def _note(event: Event, by: User, action: str, applications: QuerySet[Application]) -> None:
    numbers = list(applications.values_list("participant__number", flat=True))
    record(event.study, by, action, event=event.pk, participants=numbers)


@transaction.atomic
def approve(event: Event, ids: Collection[int], by: User) -> None:
    chosen = _undecided(event, ids)
    require_joinable(event)
    _note(event, by, "sign-ups approved", chosen)
    chosen.update(is_approved=True)
    declined = chosen.filter(state=ApplicationState.DECLINED)
    # Someone invited who has signed nothing may not have met the eligibility questions yet.
    unscreened = declined.filter(participant__route=Route.INVITATION, participant__consents=None)
    unscreened.update(state=ApplicationState.INVITED)
    declined.update(state=ApplicationState.APPLIED)
    fill_places(event)


@transaction.atomic
def decline(event: Event, ids: Collection[int], by: User) -> None:
    chosen = _undecided(event, ids)
    _note(event, by, "sign-ups declined", chosen)
    chosen.update(state=ApplicationState.DECLINED, is_approved=False)


@transaction.atomic
def admit(event: Event, ids: Collection[int], by: User) -> None:
    """Give places now, ahead of the queue and beyond the limit."""
    chosen = _undecided(event, ids)
    require_joinable(event)
    if early := chosen.exclude(pk__in=waiting_to_get_in(event)).first():
        raise Refused(
            _("%s has not signed up and signed the consent form, or was declined.") % early.participant
        )
    _note(event, by, "places given", chosen)
    _seat(event, list(chosen))
