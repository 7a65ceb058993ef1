"""Money owed. Markets and interviews add lines; nothing ever changes one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q, Sum
from django.utils.translation import gettext as _

from participants.models import (
    Identity,
    Participant,
    ParticipantKind,
    Payee,
    PayKind,
    PayLine,
    Payment,
    Reason,
)
from studies.declarations import declared
from studies.errors import Refused
from studies.models import Study, User
from studies.money import Micros, format_money, round_up
from studies.staffing import lock_study
from studies.trail import record


@dataclass
class Balance:
    earned_micros: Micros = 0
    """The sum of the lines, rounded up once."""
    batched_micros: Micros = 0
    paid_micros: Micros = 0

    @property
    def unbatched_micros(self) -> Micros:
        return self.earned_micros - self.batched_micros

    @property
    def owed_micros(self) -> Micros:
        return self.earned_micros - self.paid_micros


def owe(lines: Iterable[PayLine]) -> None:
    """Add the lines that are not there yet. A bot is never owed anything."""
    payable = [line for line in lines if line.participant.kind != ParticipantKind.BOT]
    PayLine.objects.bulk_create(payable, ignore_conflicts=True)


def balances(study: Study, **filters: Any) -> defaultdict[int, Balance]:
    """By participant id."""
    found: defaultdict[int, Balance] = defaultdict(Balance)
    lines = PayLine.objects.filter(participant__study=study, **filters)
    for who, total in lines.values_list("participant").annotate(total=Sum("amount_micros")):
        found[who].earned_micros = round_up(total, study.currency)
    payments = Payment.objects.filter(batch__study=study, **filters).values_list("participant")
    gone_out = Sum("amount_micros", filter=Q(batch__paid_at__isnull=False), default=0)
    for who, batched, paid in payments.annotate(batched=Sum("amount_micros"), paid=gone_out):
        found[who].batched_micros, found[who].paid_micros = batched, paid
    return found


def balance_of(participant: Participant) -> Balance:
    return balances(participant.study, participant=participant)[participant.pk]


def still_to_be_paid(study: Study) -> set[int]:
    """Those who are owed money, or may yet earn some, as from a market that is not settled."""
    if study.is_practice:
        return set()
    owed = {who for who, balance in balances(study).items() if balance.owed_micros > 0}
    return owed.union(*(awaiting(study) for awaiting in declared("exports", "AWAITING_PAY")))


@transaction.atomic
def adjust(participant: Participant, amount_micros: Micros, reason: str, key: str, by: User) -> None:
    """Add to someone's pay, or take from what is not yet in a batch. A repeated `key` changes nothing."""
    study, source = participant.study, f"adjustment:{key}"
    lock_study(study)
    if earlier := participant.pay_lines.filter(source=source).first():
        if earlier.amount_micros != amount_micros:
            raise Refused(_("That form was already used for another amount. Enter the adjustment again."))
        return
    if not Identity.objects.filter(participant=participant).exists():
        raise Refused(_("%s cannot be paid: no identity is linked to the pseudonym.") % participant)
    if not amount_micros or not reason.strip():
        raise Refused(_("An adjustment needs an amount and a reason."))
    unbatched = balance_of(participant).unbatched_micros
    if unbatched + amount_micros < 0:
        cause = _("At most %s can be taken off: that is all that is owed and not yet in a batch.")
        raise Refused(cause % format_money(unbatched, study.currency))
    line = PayLine.objects.create(
        participant=participant, source=source, kind=PayKind.ADJUSTMENT, amount_micros=amount_micros
    )
    Reason.objects.create(line=line, text=reason)
    record(study, by, "pay adjusted", participant=participant.number, amount_micros=amount_micros)


@transaction.atomic
def correct_payment_address(identity: Identity, address: str, by: User) -> None:
    """Unlike a participant's own change, this also reaches batches that have not been paid."""
    identity.payment_address = address
    identity.save(update_fields=["payment_address"])
    waiting = Payee.objects.filter(payment__participant=identity.participant, payment__batch__paid_at=None)
    waiting.update(address=identity.pay_to)
    record(identity.study, by, "payment address changed", participant=identity.participant.number)
