"""Joining an event, and getting wallets in it."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.locks import lock_event
from markets.models import Event, EventState, Seat, Wallet
from participants.models import Participant
from studies.errors import Refused


@transaction.atomic
def join_event(event: Event, participant: Participant) -> Seat:
    lock_event(event)
    if seat := event.seats.filter(participant=participant).first():
        return seat
    if event.state == EventState.DRAFT or event.has_ended:
        raise Refused(_("This event is not taking sign-ups."))
    return event.seats.create(participant=participant)


def arrive(seat: Seat) -> None:
    """Give a seat its endowment in each market of its arm, once, unless the event is over."""
    if seat.arrived_at:
        return
    with transaction.atomic():
        event = seat.event
        lock_event(event)
        now = timezone.now()
        if not event.has_ended and Seat.objects.filter(pk=seat.pk, arrived_at=None).update(arrived_at=now):
            cash = event.endowment_micros
            Wallet.objects.bulk_create(
                Wallet(market=market, seat=seat, endowment_micros=cash, cash_micros=cash)
                for market in event.markets.filter(arm=seat.arm).order_by("position")
            )
    seat.refresh_from_db(fields=["arrived_at"])
