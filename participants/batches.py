"""Gathering what is unpaid into a batch, and noting that it has gone out."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from participants.models import Batch, BatchedLine, BatchKind, Identity, Payee, PayKind, PayLine, Payment
from participants.receipts import mail_receipts
from participants.repeats import repeated_addresses
from participants.retention import finish_erasures
from studies.errors import Refused
from studies.models import Study, User
from studies.money import Micros, round_up
from studies.staffing import lock_study
from studies.trail import record

# PayPal's limit on the rows of one file. Whoever is left over goes in the next batch.
MAX_ROWS = 5000


@dataclass
class Due:
    """What one person is owed that is in no batch."""

    identity: Identity
    amount_micros: Micros = 0
    fee_micros: Micros = 0
    line_ids: list[int] = field(default_factory=list)
    is_repeat: bool = False

    def can_go_by(self, kind: str) -> bool:
        if kind == BatchKind.PROLIFIC or self.identity.prolific_id:
            return kind == BatchKind.PROLIFIC and bool(self.identity.prolific_id)
        return kind == BatchKind.FINANCE or bool(self.identity.pay_to)


def dues(study: Study) -> list[Due]:
    """Each amount is all that the person ever earned, rounded up once, less what earlier batches hold."""
    if study.is_practice:
        return []
    identities = Identity.objects.filter(study=study).select_related("participant")
    found = {each.participant_id: Due(each) for each in identities.order_by("participant__number")}
    earned: dict[int, Micros] = defaultdict(int)
    lines = PayLine.objects.filter(participant__identity__study=study)
    for pk, who, kind, micros, payment in lines.values_list(
        "pk", "participant", "kind", "amount_micros", "batched__payment"
    ):
        earned[who] += micros
        if payment is None and who in found:
            found[who].line_ids.append(pk)
            found[who].fee_micros += micros if kind == PayKind.FEE else 0
    payments = Payment.objects.filter(batch__study=study).values_list("participant")
    batched = dict(payments.annotate(total=Sum("amount_micros")))
    repeats = repeated_addresses(study, among=set(earned))
    for who, due in found.items():
        due.amount_micros = round_up(earned[who], study.currency) - batched.get(who, 0)
        due.is_repeat = who in repeats
    return [due for due in found.values() if due.amount_micros > 0]


@transaction.atomic
def make_batch(
    study: Study, kind: str, by: User, with_repeats: bool = False, fee_is_reward: bool = False
) -> Batch:
    """With `fee_is_reward`, Prolific pays the fee on approving a submission, so the bonus leaves it out."""
    lock_study(study)
    if study.is_practice:
        raise Refused(_("This is a practice study: its money is owed to nobody."))
    payable = [due for due in dues(study) if due.can_go_by(kind)]
    chosen = [due for due in payable if with_repeats or not due.is_repeat][:MAX_ROWS]
    if payable and not chosen:
        raise Refused(_("Only people with a repeated address are left. Check them, then tick the box."))
    if not chosen:
        raise Refused(_("Nothing unpaid can go in a batch of that kind."))
    batch = study.batches.create(number=study.batches.count() + 1, kind=kind)
    is_reward = fee_is_reward and kind == BatchKind.PROLIFIC
    payments = Payment.objects.bulk_create(
        Payment(
            batch=batch,
            participant_id=due.identity.participant_id,
            amount_micros=due.amount_micros,
            reward_micros=min(round_up(due.fee_micros, study.currency), due.amount_micros) * is_reward,
        )
        for due in chosen
    )
    rows = list(zip(payments, chosen, strict=True))
    Payee.objects.bulk_create(
        Payee(payment=payment, name=due.identity.name, address=due.identity.pay_to) for payment, due in rows
    )
    BatchedLine.objects.bulk_create(
        BatchedLine(line_id=line_id, payment_id=payment.pk)
        for payment, due in rows
        for line_id in due.line_ids
    )
    record(study, by, "batch made", batch=batch.number, kind=kind, people=len(chosen))
    return batch


@transaction.atomic
def mark_paid(batch: Batch, by: User) -> int:
    """Returns how many receipts were queued for e-mail."""
    lock_study(batch.study)
    batch.refresh_from_db(fields=["paid_at"])
    if batch.paid_at:
        raise Refused(_("This batch is already marked as paid."))
    batch.paid_at = timezone.now()
    batch.save(update_fields=["paid_at"])
    record(batch.study, by, "batch paid", batch=batch.number)
    receipts = mail_receipts(batch)
    finish_erasures(batch.study)
    return receipts
