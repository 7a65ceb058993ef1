"""An event with many signed-in, consented people in its lobby, written in bulk. Import it after Django is set up."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone

from benchmarks.traders import Account
from console.demo_claims import DEMO_CLAIMS
from console.practice import stage_event
from markets.models import Arm, Event, Seat, Wallet
from markets.questions import attach_paper
from participants.consent import current_form
from participants.models import Consent, Participant
from studies.models import Study, User

PAPER_BYTES = 2_000_000


@transaction.atomic
def seat_audience(people: int, ticks: int) -> tuple[Event, list[Account]]:
    study = Study.objects.create(name="Load test", is_practice=True)
    event = stage_event(Event(study=study, name="Load test", duration_ticks=ticks), DEMO_CLAIMS)
    attach_paper(event.questions[0], ContentFile(b"%PDF-" + bytes(PAPER_BYTES), "paper.pdf"), by=None)
    users = User.objects.bulk_create(User(password="!") for _ in range(people))
    participants = Participant.objects.bulk_create(
        Participant(study=study, number=number, user=user) for number, user in enumerate(users, 1)
    )
    form, now, cash = current_form(study), timezone.now(), event.endowment_micros
    assert form is not None
    Consent.objects.bulk_create(Consent(participant=each, form=form) for each in participants)
    seats = Seat.objects.bulk_create(
        Seat(event=event, participant=each, arrived_at=now) for each in participants
    )
    markets = list(event.markets.filter(arm=Arm.HYBRID).values_list("pk", flat=True))
    Wallet.objects.bulk_create(
        Wallet(seat=seat, market_id=market, endowment_micros=cash, cash_micros=cash)
        for seat in seats
        for market in markets
    )
    sessions = Session.objects.bulk_create(map(_session_of, users))
    return event, [
        Account(event.slug, seat.pk, each.pk, markets) for seat, each in zip(seats, sessions, strict=True)
    ]


def _session_of(user: User) -> Session:
    data = {
        SESSION_KEY: str(user.pk),
        BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[0],
        HASH_SESSION_KEY: user.get_session_auth_hash(),
    }
    return Session(secrets.token_hex(16), SessionStore().encode(data), timezone.now() + timedelta(days=1))
