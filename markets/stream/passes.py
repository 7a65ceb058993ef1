"""A socket's right to be open: given at the door, and checked again every few seconds."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest

from markets.bulk import given_rows, now_for_database, select_many
from markets.journey import SEES_PRICES, current_step
from markets.models import Seat
from markets.seating import arrive

CHECKED_AT_ONCE = 2000


class Pass(NamedTuple):
    seat_id: int
    user_id: int
    password_hash: str
    session_key: str


def admit(slug: str, session_key: str) -> tuple[Seat, Pass] | None:
    """The seat that this session holds in the event, if its holder has got as far as seeing prices."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = get_user(request)
    if not user.is_authenticated:
        return None
    seats = Seat.objects.select_related("event", "participant")
    seat = seats.filter(event__slug=slug, participant__user=user.pk).first()
    if seat is None or current_step(seat) not in SEES_PRICES:
        return None
    arrive(seat)
    return seat, Pass(seat.pk, user.pk, user.password, session_key)


def lapsed(passes: Collection[Pass]) -> set[Pass]:
    """Those whose holder has signed out, changed their password, withdrawn or been removed."""
    every, ended = list(passes), set()
    for first in range(0, len(every), CHECKED_AT_ONCE):
        given, values = given_rows(
            ("bigint", "bigint", "text", "text"), every[first : first + CHECKED_AT_ONCE]
        )
        sql = f"""
            WITH pass (seat_id, user_id, password, session_key) AS ({given})
            SELECT * FROM pass WHERE NOT EXISTS (
                SELECT 1 FROM markets_seat s, participants_participant p, studies_user u, django_session d
                WHERE s.id = pass.seat_id AND s.is_active AND p.id = s.participant_id AND p.user_id = pass.user_id
                  AND u.id = pass.user_id AND u.is_active AND u.password = pass.password
                  AND d.session_key = pass.session_key AND d.expire_date > %s)
        """
        ended.update(map(Pass._make, select_many(sql, [*values, now_for_database()], len(Pass._fields))))
    return ended
