"""A finished study in which one person's identity and words are easy to spot."""

from dataclasses import dataclass

from markets.event_day.models import HelpRequest
from markets.lifecycle import open_event
from markets.models import Seat
from participants.batches import make_batch
from participants.models import Identity
from studies.links import invite_staff
from studies.models import Job, Study, User
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from tests.building import make_event, make_seat, make_study, order, owner_of, tick
from tests.joining import finish

IDENTITY = NAME, EMAIL, PAY_TO = "Marker Name", "marker-login@example.org", "marker-pay@example.org"
ANSWER = "marker words"


@dataclass
class MarkedStudy:
    study: Study
    fellow: Seat
    """Someone else in the marked person's event."""
    values: dict
    """For the parameters of URLs whose names are not those of models."""


def marked_study():
    study = make_study()
    before, after = pilot_surveys(study)
    event = make_event(study, pre_instrument=before, post_instrument=after, min_trades=1, allows_api=True)
    seat, fellow = make_seat(event, NAME), make_seat(event)
    person = seat.participant
    User.objects.filter(pk=person.user_id).update(email=EMAIL)
    Identity.objects.filter(participant=person).update(email=EMAIL, payment_address=PAY_TO)
    open_event(event, by=None)
    order(seat), order(fellow)
    tick(event)
    finish(event)
    answer_survey(event.post_survey, person, {"strategy": ANSWER})
    answer_survey(event.post_survey, fellow.participant, {})
    make_batch(study, "finance", owner_of(study))
    invite_staff(study, "coder", owner_of(study))
    Job.objects.create(study=study, started_by=owner_of(study), state="done")
    values = {
        "slug": event.slug,
        "number": person.number,
        "version": 1,
        "position": 0,
        "extension": "csv",
        "member_id": study.staff.get().pk,
        "link_id": study.invitations.get().pk,
        "request_id": HelpRequest.objects.create(seat=seat, text="Help").pk,
    }
    fellow.refresh_from_db()
    return MarkedStudy(study, fellow, values)
