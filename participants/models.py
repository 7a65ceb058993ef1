from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from studies.models import AppendOnly, Study, User


class ParticipantKind(models.TextChoices):
    PERSON = "person"
    SCRIPTED = "scripted"
    """Stands in for a person in a demonstration or a rehearsal."""
    BOT = "bot"
    """A researcher's own program, trading through the API. It is never paid."""


class Participant(models.Model):
    """The pseudonym that all of one person's research data carries."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=ParticipantKind, default=ParticipantKind.PERSON)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="participations")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "number"], name="one_of_each_pseudonym"),
            models.UniqueConstraint(fields=["study", "user"], name="one_pseudonym_per_account"),
        ]

    def __str__(self) -> str:
        return pseudonym(self.number, self.kind)


def pseudonym(number: int, kind: str = ParticipantKind.PERSON) -> str:
    if kind == ParticipantKind.BOT:
        return gettext("API bot %d") % number
    if kind == ParticipantKind.SCRIPTED:
        return gettext("Scripted participant %d") % number
    return gettext("Participant %d") % number


class Identity(models.Model):
    """Who a participant is. Kept apart from research data, and shown only to the roles that need it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="identities")
    participant = models.OneToOneField(Participant, models.SET_NULL, null=True, related_name="identity")
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)


class ConsentForm(models.Model):
    """One version of a study's consent form. It cannot change once someone has signed it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consent_forms")
    version = models.PositiveIntegerField()
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "version"], name="one_of_each_consent_version")
        ]


class Consent(AppendOnly):
    """That a participant signed a form. The name they signed with is in their identity."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="consents")
    form = models.ForeignKey(ConsentForm, models.RESTRICT, related_name="consents")
    signed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "form"], name="one_signature_per_form")]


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
