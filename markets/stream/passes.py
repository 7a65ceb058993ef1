"""A socket's right to be open: given at the door, and checked again every few seconds."""

from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from markets.bulk import given_rows, now_for_database, select_many
from markets.journey import SEES_PRICES, current_steps
from markets.models import Event, Seat
from markets.seating import arrive

CHECKED_AT_ONCE = 2000


class Knock(NamedTuple):
    event_slug: str
    session_key: str


class Pass(NamedTuple):
    seat_id: int
    user_id: int
    password_hash: str
    session_key: str


def admit(knocks: Sequence[Knock]) -> list[tuple[Seat, Pass] | None]:
    """For each: the seat that its session holds in the event, if its holder has got as far as seeing prices."""
    keys = {knock.session_key for knock in knocks if knock.session_key.isalnum()}
    sessions = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
    signed_in = {each.pk: data for each in sessions if SESSION_KEY in (data := each.get_decoded())}
    seats = {}
    for event in Event.objects.filter(slug__in={knock.event_slug for knock in knocks}):
        user_ids = {
            signed_in[key][SESSION_KEY] for slug, key in knocks if slug == event.slug and key in signed_in
        }
        found = event.seats.filter(participant__user__in=user_ids).select_related("participant__user")
        for seat, step in current_steps(event, list(found)):
            if step in SEES_PRICES:
                seats[event.slug, str(seat.participant.user_id)] = seat

    def answer(slug: str, key: str) -> tuple[Seat, Pass] | None:
        session = signed_in.get(key, {})
        seat = seats.get((slug, session.get(SESSION_KEY, "")))
        if seat is None or not (user := seat.participant.user) or not user.is_active:
            return None
        if not constant_time_compare(session.get(HASH_SESSION_KEY, ""), user.get_session_auth_hash()):
            return None
        arrive(seat)
        return seat, Pass(seat.pk, user.pk, user.password, key)

    return [answer(*knock) for knock in knocks]


def find_lapsed(groups: Sequence[Sequence[Pass]]) -> list[set[Pass]]:
    """In each group: those whose holder has signed out, changed their password, withdrawn or been removed."""
    return [
        {
            each
            for first in range(0, len(passes), CHECKED_AT_ONCE)
            for each in _lapsed(passes[first : first + CHECKED_AT_ONCE])
        }
        for passes in groups
    ]


def _lapsed(passes: Sequence[Pass]) -> list[Pass]:
    given, values = given_rows(("bigint", "bigint", "text", "text"), passes)
    # OFFSET makes PostgreSQL look each one up, rather than read all four tables whole.
    sql = f"""
        WITH pass (seat_id, user_id, password, session_key) AS ({given})
        SELECT * FROM pass WHERE NOT EXISTS (
            SELECT 1 FROM markets_seat s, participants_participant p, studies_user u, django_session d
            WHERE s.id = pass.seat_id AND s.is_active AND p.id = s.participant_id AND p.user_id = pass.user_id
              AND u.id = pass.user_id AND u.is_active AND u.password = pass.password
              AND d.session_key = pass.session_key AND d.expire_date > %s LIMIT 1 OFFSET 0)
    """
    return [Pass(*row) for row in select_many(sql, [*values, now_for_database()], len(Pass._fields))]
