"""A batch as the file that Prolific, PayPal or a finance office takes."""

import io
from collections.abc import Iterator
from decimal import Decimal

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from participants.models import Batch, BatchKind, Payee
from studies.money import payable_amount
from studies.tables.formats import Sheet
from studies.tables.writer import write_csv


def payees_of(batch: Batch) -> QuerySet[Payee]:
    return Payee.objects.filter(payment__batch=batch).select_related("payment").order_by("name", "reference")


def _transfers(batch: Batch) -> Iterator[tuple[Payee, Decimal]]:
    for payee in payees_of(batch):
        if micros := payee.payment.amount_micros - payee.payment.reward_micros:
            yield payee, payable_amount(micros, batch.study.currency)


def service_file(batch: Batch) -> str:
    """Neither service takes a header or a byte-order mark."""
    currency, note = batch.study.currency, _("Thank you for taking part in our study")
    rows: list[list[object]] = [
        [payee.address, amount]
        if batch.kind == BatchKind.PROLIFIC
        else [payee.address, amount, currency, payee.reference, note, "PayPal"]
        for payee, amount in _transfers(batch)
    ]
    file = io.StringIO()
    write_csv(file, None, rows)
    return file.getvalue()


def finance_sheet(batch: Batch) -> Sheet:
    """Names and amounts, and no pseudonym: the sheet leaves the study."""
    study = batch.study
    return Sheet(
        _("Batch %d") % batch.number,
        [_("Reference"), _("Name"), _("Payment address"), _("Amount"), _("Currency"), _("Study")],
        [
            [p.reference, p.name, p.address, amount, study.currency, study.name]
            for p, amount in _transfers(batch)
        ],
    )
