"""What a payment was made of, for the person who gets it."""

from django.db.models import Prefetch, QuerySet
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from participants.mail import letter_to, mail_is_configured, post, time_for
from participants.models import Batch, BatchedLine, Payment
from studies.money import Micros


def with_items(payments: QuerySet[Payment]) -> QuerySet[Payment]:
    items = BatchedLine.objects.select_related("line__reason").order_by("pk")
    related = payments.select_related("batch__study", "payee", "participant__identity")
    return related.prefetch_related(Prefetch("items", items)).order_by("pk")


def _itemise(payment: Payment) -> list[tuple[str, Micros]]:
    lines = [item.line for item in payment.items.all()]
    items = [(line.description, line.amount_micros) for line in lines]
    if difference := payment.amount_micros - sum(line.amount_micros for line in lines):
        items.append((_("Rounding"), difference))
    return items


def receipt(payment: Payment) -> str:
    """For a payment from `with_items` whose batch has been paid."""
    batch = payment.batch
    assert batch.paid_at is not None
    paid = time_for(payment.participant.identity, batch.study, batch.paid_at)
    context = {"payment": payment, "study": batch.study, "items": _itemise(payment), "paid": paid}
    return render_to_string("participants/receipt.txt", context)


def mail_receipts(batch: Batch) -> int:
    if not mail_is_configured():
        return 0
    subject = _("Your payment for “%s”") % batch.study.name
    letters = []
    for payment in with_items(batch.payments.filter(participant__identity__isnull=False)):
        letter = letter_to(payment.participant.identity, subject, receipt(payment))
        if payment.participant.erased_at:
            # It must outlive their identity, which goes now that they are paid; it is deleted once sent.
            letter.participant = None
        letters.append(letter)
    return post(letters, batch.study)
