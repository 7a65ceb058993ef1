"""Arriving from Prolific, and going back."""

import re
from urllib.parse import urlencode

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from markets.admission.models import Entrance, entrance_of
from markets.admission.places import apply
from markets.models import Event, Seat
from participants.accounts import issue_links
from participants.enrolment import enrol_without_accounts
from participants.models import Identity, Participant, Route
from studies.errors import Refused
from studies.links import absolute_url
from studies.staffing import lock_study

_PLACEHOLDERS = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"


def study_url(entrance: Entrance) -> str:
    """What to give Prolific. Its secret keeps those who only have the open link from skipping approval."""
    path = reverse("prolific_arrival", args=[entrance.event.slug, entrance.prolific_token])
    return f"{absolute_url(path)}?{_PLACEHOLDERS}"


def completion_url(seat: Seat) -> str | None:
    if seat.participant.route == Route.PROLIFIC and (code := entrance_of(seat.event).prolific_code):
        return "https://app.prolific.com/submissions/complete?" + urlencode({"cc": code})
    return None


def prolific_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]{24}", text):
        raise Refused(_("Your Prolific id is missing from this link. Open the study from Prolific."))
    return text.lower()


@transaction.atomic
def arrive_from_prolific(event: Event, pid: str) -> tuple[Participant, str]:
    """A new participant, and their personal link. An id is no secret, so a known one opens nothing."""
    study = event.study
    lock_study(study)
    if study.identities.filter(prolific_id=pid).exists() or study.retained_records.filter(name=pid).exists():
        raise Refused(
            _(
                "This Prolific id has already joined. Go on in the browser that you began in, or with the "
                "personal link that you were shown. If you have neither, message the researchers on Prolific."
            )
        )
    identity = Identity(prolific_id=pid)
    enrol_without_accounts(study, Route.PROLIFIC, [identity])
    apply(event, identity.participant, is_approved=True)
    return identity.participant, issue_links([identity.participant], event.join_url)[0]
