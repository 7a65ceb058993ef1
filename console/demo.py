"""The demonstration: a practice event that starts when its visitor arrives and settles by itself."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from console.demo_claims import DEMO_CLAIMS
from console.practice import seat_scripted_people, stage_event
from console.preview import end_forgotten_previews
from console.scripted import Script
from markets.lifecycle import schedule_event
from markets.models import Event, EventState
from markets.seating import join_event
from markets.settlement import draw_paying_market, settle_event
from participants.enrolment import enrol
from participants.models import ParticipantKind
from studies.errors import Refused
from studies.links import sign_in_link
from studies.models import Study, User
from studies.staffing import found_study
from surveys.ready_made import pilot_surveys

TICKS = 600
SCRIPTED_TRADERS = 9
LOBBY_WAIT = timedelta(seconds=10)


@dataclass(frozen=True)
class Demo:
    event: Event
    researcher_link: str
    participant_link: str


@transaction.atomic
def create_demo() -> Demo:
    researcher, visitor = (User.objects.create(password=make_password(None)) for _ in range(2))
    study = found_study(Study(name="Demonstration", is_practice=True), by=researcher)
    before, after = pilot_surveys(study)
    event = Event(study=study, name="Will it replicate?", duration_ticks=TICKS)
    event.pre_instrument, event.post_instrument = before, after
    seat_scripted_people(stage_event(event, DEMO_CLAIMS), SCRIPTED_TRADERS)
    join_event(event, enrol(study, visitor))
    return Demo(
        event, sign_in_link(researcher, event.get_absolute_url()), sign_in_link(visitor, event.join_url)
    )


def drive_practice_events() -> None:
    """Once a second: do for each live event with scripted people what they, and its host, would do."""
    end_forgotten_previews()
    events = Event.objects.filter(
        state__in=[EventState.SCHEDULED, EventState.OPEN, EventState.CLOSED],
        has_fast_clock=False,
        study__is_practice=True,
        seats__participant__kind=ParticipantKind.SCRIPTED,
    )
    for event in events.select_related("study").distinct():
        if event.state == EventState.OPEN:
            Script(event).act(event.tick + 1)
        elif event.state == EventState.CLOSED:
            draw_paying_market(event, by=None)
            with suppress(Refused):  # the visitor, as researcher, may have held an outcome back
                settle_event(event, by=None)
        elif not event.starts_at and not event.study.copy_of_id and _a_person_is_waiting(event):
            schedule_event(event, timezone.now() + LOBBY_WAIT, by=None)


def _a_person_is_waiting(event: Event) -> bool:
    return event.seats.filter(participant__kind=ParticipantKind.PERSON, arrived_at__isnull=False).exists()
