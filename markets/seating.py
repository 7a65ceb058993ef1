"""A place in an event: taking it, getting wallets in it, and losing it."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.event_day.assignment import assign_seat
from markets.locks import lock_event, lock_out_orders
from markets.models import ApiToken, Event, EventState, OrderState, Seat, Wallet
from markets.trading import cancel_order
from participants.consent import has_consented
from participants.models import Participant, ParticipantKind
from studies.errors import Refused
from studies.models import User
from studies.trail import record


@transaction.atomic
def join_event(event: Event, participant: Participant) -> Seat:
    lock_event(event)
    if seat := event.seats.filter(participant=participant).first():
        return seat
    if event.state == EventState.DRAFT or event.has_ended:
        raise Refused(_("This event is not taking sign-ups."))
    return event.seats.create(participant=participant)


@transaction.atomic
def remove_seat(seat: Seat, by: User | None = None) -> None:
    """Take someone out of an event. Their trades stay, and so does what those trades earn."""
    event = seat.event
    lock_out_orders(event)
    seat.is_active = False
    if Seat.objects.filter(pk=seat.pk, is_active=True).update(is_active=False):
        for order in event.orders.filter(wallet__seat=seat, state=OrderState.QUEUED):
            cancel_order(order)
        ApiToken.objects.filter(seat=seat).delete()
        record(event.study, by, "seat removed", event=event.pk, participant=seat.participant.number)


@transaction.atomic
def admit_seat(seat: Seat, by: User | None) -> None:
    """Let a latecomer skip the rest of the way to the floor, or put back someone who was removed."""
    event, participant = seat.event, seat.participant
    lock_event(event)
    if event.has_ended:
        raise Refused(_("This event has ended."))
    if participant.withdrawn_at:
        raise Refused(_("%s has withdrawn from the study.") % participant)
    if participant.kind == ParticipantKind.PERSON and not has_consented(participant):
        raise Refused(_("%s has to sign the consent form first.") % participant)
    seat.is_active = True
    seat.save(update_fields=["is_active"])
    arrive(seat)
    record(event.study, by, "seat admitted", event=event.pk, participant=participant.number)


def arrive(seat: Seat) -> None:
    """Give a seat its endowment in each market of its arm, once, unless the event is over."""
    if seat.arrived_at:
        return
    with transaction.atomic():
        event = seat.event
        lock_event(event)
        now = timezone.now()
        if not event.has_ended and Seat.objects.filter(pk=seat.pk, arrived_at=None).update(arrived_at=now):
            assign_seat(seat)
            cash = event.endowment_micros
            Wallet.objects.bulk_create(
                Wallet(market=market, seat=seat, endowment_micros=cash, cash_micros=cash)
                for market in event.markets.filter(arm=seat.arm).order_by("position")
            )
    seat.refresh_from_db(fields=["arrived_at", "arm", "briefing"])
