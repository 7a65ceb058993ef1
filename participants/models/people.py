import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from studies.models import Study, User


class ParticipantKind(models.TextChoices):
    PERSON = "person"
    SCRIPTED = "scripted"
    """Stands in for a person in a demonstration or a rehearsal."""
    BOT = "bot"
    """A researcher's own program, trading through the API. It is never paid."""


class Route(models.TextChoices):
    SIGN_UP = "sign-up", _("Open sign-up")
    INVITATION = "invitation", _("Invitation")
    PROLIFIC = "prolific", _("Prolific")


class Participant(models.Model):
    """The pseudonym that all of one person's research data carries."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=ParticipantKind, default=ParticipantKind.PERSON)
    route = models.CharField(max_length=10, choices=Route, default=Route.SIGN_UP)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="participations")
    withdrawn_at = models.DateTimeField(null=True)
    erased_at = models.DateTimeField(null=True)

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
    participant = models.OneToOneField(Participant, models.CASCADE, related_name="identity")
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    payment_address = models.EmailField(blank=True, help_text="If it is not `email`.")
    prolific_id = models.CharField(max_length=24, blank=True)
    time_zone = models.CharField(max_length=64, blank=True, help_text="For the times in their mail.")

    @property
    def pay_to(self) -> str:
        return self.prolific_id or self.payment_address or self.email


class PersonalLink(models.Model):
    """Signs one participant in, in any browser, until it is revoked."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="links")
    token_hash = models.CharField(max_length=64, unique=True)
    next_url = models.CharField(max_length=200, default="/")
    created_at = models.DateTimeField(default=timezone.now)


class RetainedRecord(models.Model):
    """Who signed and who was paid, with nothing that points at a pseudonym.

    The key is random, because a serial number would give the pseudonyms' order away.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="retained_records")
    name = models.CharField(max_length=200, blank=True)
    paid_to = models.CharField(max_length=254, blank=True)
    consents = models.JSONField(
        help_text="The name, version, protocol number, day and opt-ins of each signature."
    )
    payments = models.JSONField(help_text="The batch, reference, address, day and amount of each payment.")
