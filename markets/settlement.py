"""After the close: the draw, and what each person is owed."""

from collections.abc import Collection, Iterator

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.admission.models import Waiver
from markets.engine.contracts import winning_shares
from markets.locks import lock_event
from markets.models import Event, EventState, Resolution, Seat, Wallet
from markets.resolving import ranking, revealed
from participants.models import ParticipantKind, PayKind, PayLine, Reason
from participants.pay import owe
from studies.errors import Refused
from studies.models import User
from studies.money import Micros, round_up
from studies.staffing import lock_study
from studies.trail import record


def attendees(event: Event) -> QuerySet[Seat]:
    """Those who reached the lobby, each with `trades`: their filled orders over all the markets."""
    seats = event.seats.filter(arrived_at__isnull=False).select_related("participant", "waiver")
    return seats.annotate(trades=Sum("wallets__trade_count")).order_by("participant__number")


def _line(event: Event, seat: Seat, kind: PayKind, amount_micros: Micros) -> PayLine:
    return PayLine(
        participant=seat.participant, source=event.pay_source, kind=kind, amount_micros=amount_micros
    )


def award_fees(event: Event) -> None:
    """The fee is owed from the close, because the outcomes may be months away."""
    owe(_line(event, seat, PayKind.FEE, event.fee_micros) for seat in attendees(event))


@transaction.atomic
def draw_paying_market(event: Event, by: User | None) -> None:
    """Publish the secret, and with it the ranking that was fixed before trading began."""
    lock_event(event)
    if not event.has_ended:
        raise Refused(_("The draw is made after the close."))
    if not event.drawn_at:
        event.drawn_at = timezone.now()
        event.save(update_fields=["drawn_at"])
        record(event.study, by, "market drawn", event=event.pk)


def paying_resolution(event: Event) -> Resolution | None:
    """That of the first question in the draw that is not annulled; None if all are."""
    questions = ranking(event)
    shown = revealed(questions)
    for question in questions:
        if question.pk in shown:
            if shown[question.pk].outcome is not None:
                return shown[question.pk]
        elif Resolution.objects.filter(question=question).exists():
            cause = _(
                'Pay would give away the outcome of "%s". Wait for the time set for revealing it, and until '
                "every other event on it has closed or, if it is a draft, been deleted."
            )
            raise Refused(cause % question)
        else:
            raise Refused(_('The draw fell on "%s". Record its outcome, or annul it, first.') % question)
    return None


@transaction.atomic
def settle_event(event: Event, by: User | None) -> None:
    """Add the drawn market to what each person is owed. Settling again changes nothing."""
    lock_event(event)
    if event.state == EventState.SETTLED:
        return
    if not event.drawn_at:
        raise Refused(_("Draw the paying market first."))
    resolution = paying_resolution(event)
    owe(payout_lines(event, resolution))
    _pay_waivers(event, resolution)
    event.state, event.paying_question = EventState.SETTLED, resolution.question if resolution else None
    event.save(update_fields=["state", "paying_question"])
    record(event.study, by, "event settled", event=event.pk)


def _wallets_in(event: Event, resolution: Resolution | None) -> dict[int | None, Wallet]:
    question = resolution.question if resolution else None
    paying = Wallet.objects.filter(market__event=event, market__question=question)
    return {wallet.seat_id: wallet for wallet in paying.exclude(seat=None)}


def payout_lines(event: Event, resolution: Resolution | None) -> Iterator[PayLine]:
    wallets = _wallets_in(event, resolution)
    for seat in attendees(event):
        amounts = {PayKind.FEE: event.fee_micros}
        if seat.trades >= event.min_trades:  # type: ignore[attr-defined]
            amounts |= _earnings(event, wallets.get(seat.pk), resolution)
        total = sum(amounts.values())
        if rounding := round_up(total, event.study.currency) - total:
            amounts[PayKind.ROUNDING] = rounding
        yield from (_line(event, seat, kind, amount) for kind, amount in amounts.items())


def below_minimum(event: Event) -> QuerySet[Seat]:
    """The people who made too few trades to be paid on the drawn market."""
    return attendees(event).filter(trades__lt=event.min_trades).exclude(participant__kind=ParticipantKind.BOT)  # type: ignore[misc]


@transaction.atomic
def waive_activity_rule(event: Event, seat_ids: Collection[int], reason: str, by: User) -> None:
    """Pay these people on the drawn market all the same, as an adjustment. It can follow settlement."""
    lock_study(event.study)
    lock_event(event)
    if not event.has_ended:
        raise Refused(_("The minimum can be waived once trading has closed."))
    if not 0 < len(reason := reason.strip()) <= 300:
        raise Refused(_("Give a reason of up to 300 characters."))
    seats = list(below_minimum(event).filter(pk__in=seat_ids, waiver=None))
    if gone := event.seats.filter(
        pk__in=seat_ids, participant__kind=ParticipantKind.PERSON, participant__identity=None
    ).first():
        raise Refused(_("%s cannot be paid: no identity is linked to the pseudonym.") % gone.participant)
    Waiver.objects.bulk_create(Waiver(seat=seat, reason=reason) for seat in seats)
    numbers = [seat.participant.number for seat in seats]
    record(event.study, by, "minimum of trades waived", event=event.pk, participants=numbers)
    if event.state == EventState.SETTLED:
        _pay_waivers(event, Resolution.objects.filter(question=event.paying_question).first())


def _pay_waivers(event: Event, resolution: Resolution | None) -> None:
    """Bring each waived seat's pay up to what it would have been had it made enough trades."""
    seats = list(below_minimum(event).filter(waiver__isnull=False))
    if not seats:
        return
    wallets, fee, currency = _wallets_in(event, resolution), event.fee_micros, event.study.currency

    def withheld(seat: Seat) -> Micros:
        earned = sum(_earnings(event, wallets.get(seat.pk), resolution).values())
        return round_up(fee + earned, currency) - round_up(fee, currency)

    owe(_line(event, seat, PayKind.ADJUSTMENT, withheld(seat)) for seat in seats)
    reasons = {seat.participant_id: seat.waiver.reason for seat in seats if seat.waiver.reason}
    lines = PayLine.objects.filter(participant__in=reasons, source=event.pay_source, kind=PayKind.ADJUSTMENT)
    Reason.objects.bulk_create(
        (Reason(line=line, text=reasons[line.participant_id]) for line in lines), ignore_conflicts=True
    )


def _earnings(event: Event, wallet: Wallet | None, resolution: Resolution | None) -> dict[PayKind, Micros]:
    if resolution is None:
        return {PayKind.ENDOWMENT: event.endowment_micros}
    assert wallet is not None and resolution.outcome is not None
    shares = winning_shares(wallet.holdings, resolution.outcome)
    return {PayKind.CASH: wallet.cash_micros, PayKind.SHARES: shares * event.share_micros}
