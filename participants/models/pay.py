import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from participants.models.people import Participant
from studies.models import AppendOnly, Study


class PayKind(models.TextChoices):
    FEE = "fee", _("Fee for taking part")
    CASH = "cash", _("Cash left in the drawn market")
    SHARES = "shares", _("Winning shares in the drawn market")
    ENDOWMENT = "endowment", _("Starting cash, because every question was annulled")
    ROUNDING = "rounding", _("Rounded up")
    INTERVIEW = "interview", _("Interview fee")
    ADJUSTMENT = "adjustment", _("Adjustment")


class PayLine(AppendOnly):
    """One item of the money owed to a participant."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="pay_lines")
    # What earned it, such as "event:12". With `kind` it makes adding the same line twice harmless.
    source = models.CharField(max_length=60)
    kind = models.CharField(max_length=12, choices=PayKind)
    amount_micros = models.BigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "source", "kind"], name="each_line_owed_once")
        ]

    @property
    def description(self) -> str:
        kind = self.get_kind_display()
        return (
            f"{kind}: {self.reason}" if self.kind == PayKind.ADJUSTMENT and hasattr(self, "reason") else kind
        )


class Reason(models.Model):
    """Why an adjustment was made. It may be personal, so it is kept off the line, where it can be erased."""

    line = models.OneToOneField(PayLine, models.CASCADE, related_name="reason")
    text = models.CharField(max_length=300)

    def __str__(self) -> str:
        return self.text


class BatchKind(models.TextChoices):
    FINANCE = "finance", _("Finance spreadsheet")
    PAYPAL = "paypal", _("PayPal")
    PROLIFIC = "prolific", _("Prolific")


class Batch(models.Model):
    """One file of payments, for a service or an office to carry out."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="batches")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=BatchKind)
    created_at = models.DateTimeField(default=timezone.now)
    paid_at = models.DateTimeField(null=True, help_text="When staff said that the money had gone out.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="batches_are_numbered")]

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.study_id, self.pk])


class Payment(AppendOnly):
    """One person's row in a batch, in whole smallest units of the currency."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="payments")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="payments")
    amount_micros = models.BigIntegerField()
    reward_micros = models.BigIntegerField(
        default=0, help_text="The part that Prolific pays as the study's reward, and not as a bonus."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "participant"], name="one_row_each")]


def new_reference() -> str:
    return f"HM-{secrets.token_hex(6).upper()}"


class Payee(models.Model):
    """Whom a payment went to. The reference is random, so without this row a file leads to no pseudonym."""

    payment = models.OneToOneField(Payment, models.CASCADE, related_name="payee")
    reference = models.CharField(max_length=30, default=new_reference)
    name = models.CharField(max_length=200, blank=True)
    address = models.CharField(max_length=254, blank=True)


class BatchedLine(AppendOnly):
    """The line is the key, so the database itself keeps it out of a second batch."""

    line = models.OneToOneField(PayLine, models.CASCADE, primary_key=True, related_name="batched")
    payment = models.ForeignKey(Payment, models.CASCADE, related_name="items")
