"""Issuing API tokens. A new token replaces the holder's old one."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from markets.models import ApiToken, Event, Seat
from markets.seating import arrive, join_event
from participants.enrolment import enrol
from participants.models import ParticipantKind
from studies.errors import Refused
from studies.models import Study, User
from studies.tokens import hash_token, new_token
from studies.trail import record


def _issue(**holder: Any) -> str:
    token = new_token()
    ApiToken.objects.update_or_create(**holder, defaults={"token_hash": hash_token(token)})
    return token


def may_use_api(seat: Seat) -> bool:
    return seat.is_active and (seat.event.allows_api or seat.participant.kind == ParticipantKind.BOT)


def seat_token(seat: Seat) -> str:
    if not may_use_api(seat):
        raise Refused(_("This event does not allow trading through the API."))
    return _issue(study=seat.event.study, seat=seat)


def staff_token(study: Study, user: User) -> str:
    record(study, user, "API token issued")
    return _issue(study=study, user=user)


@transaction.atomic
def add_api_bot(event: Event, by: User) -> str:
    """Seat a researcher's own bot in the hybrid arm, and return its token."""
    seat = join_event(event, enrol(event.study, None, ParticipantKind.BOT))
    arrive(seat)
    record(event.study, by, "API bot added", event=event.pk, participant=seat.participant.number)
    return seat_token(seat)
