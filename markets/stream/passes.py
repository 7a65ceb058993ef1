"""A socket's right to stay open, which is checked again every few seconds."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.utils import timezone

from markets.models import Seat


class Pass(NamedTuple):
    seat_id: int
    user_id: int
    password_hash: str
    session_key: str


def lapsed(passes: Collection[Pass]) -> set[Pass]:
    """Those whose holder has signed out, changed their password, withdrawn or been removed."""
    sessions = Session.objects.filter(
        pk__in={each.session_key for each in passes}, expire_date__gt=timezone.now()
    )
    session_keys = set(sessions.values_list("pk", flat=True))
    seats = Seat.objects.filter(
        pk__in={each.seat_id for each in passes}, is_active=True, participant__user__is_active=True
    )
    holders = set(seats.values_list("pk", "participant__user", "participant__user__password"))
    return {each for each in passes if each.session_key not in session_keys or each[:3] not in holders}
