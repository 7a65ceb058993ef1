"""A finished study in which one person's identity and words are easy to spot."""

from dataclasses import dataclass

from django.utils import timezone

from interviews.models import Guide, Interview, Memo, Slot
from markets.event_day.models import HelpRequest
from markets.lifecycle import open_event
from markets.models import Seat
from participants.batches import make_batch
from participants.models import Identity
from studies.links import invite_staff
from studies.models import Job, Study, User
from surveys.models import Administration
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from tests.building import make_event, make_seat, make_study, order, owner_of, tick
from tests.interviews.building import code_words, make_code, make_transcript
from tests.joining import finish

IDENTITY = NAME, EMAIL, PAY_TO = "Marker Name", "marker-login@example.org", "marker-pay@example.org"
ANSWER = "telltale words"


@dataclass
class MarkedStudy:
    study: Study
    fellow: Seat
    """Someone else in the marked person's event."""
    values: dict
    """For the parameters of URLs whose names are not those of models."""


def _interview(person):
    study, owner = person.study, owner_of(person.study)
    guide = Guide.objects.create(study=study, name="Guide", topics="- Strategy")
    slot = Slot.objects.create(
        guide=guide, interviewer=owner, starts_at=timezone.now(), ends_at=timezone.now()
    )
    Interview.objects.create(guide=guide, participant=person, slot=slot, state="completed", fee_micros=0)
    transcript = make_transcript(
        study, person, f"Interviewer: Why did you buy?\n{NAME}: I am {NAME}: {ANSWER}."
    )
    code_words(transcript, ANSWER, make_code(study, "Strategy"))
    Memo.objects.create(author=study.coders.get(), text="A memo")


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
    _interview(person)
    Administration.objects.create(instrument=before, name="Alone", slug="marked")
    make_batch(study, "finance", owner_of(study))
    invite_staff(study, "coder", owner_of(study))
    Job.objects.create(study=study, started_by=owner_of(study), state="done")
    values = {
        "e:slug": event.slug,
        "surveys:slug": "marked",
        "administration_id": event.post_survey_id,
        "table": "wide",
        "section": "traders",
        "name": "traders",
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
