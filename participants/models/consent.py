from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from participants.models.people import Participant
from studies.models import AppendOnly, Study


class OptIn(models.TextChoices):
    INTERVIEW = "interview", _("The researchers may contact me about an interview")
    RECORDING = "recording", _("If I am interviewed, the interview may be recorded")
    QUOTING = "quoting", _("My words may be quoted in publications, under my pseudonym")
    SHARING = "sharing", _("My data may be shared with other researchers, without my identity")


class Protocol(models.Model):
    """The terms on which a study was approved. They can change, as at a renewal, without a new signature."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="protocol")
    number = models.CharField(max_length=100, blank=True)
    approved_from = models.DateField(null=True)
    approved_until = models.DateField(null=True)
    minimum_age = models.PositiveSmallIntegerField(default=18)
    eligibility = models.JSONField(default=list, help_text="See participants.screening.Check.")
    debriefing = models.TextField(blank=True)
    retention_years = models.PositiveSmallIntegerField(default=3)


def every_opt_in() -> list[str]:
    return list(OptIn.values)


class ConsentForm(models.Model):
    """One version of a study's consent form. It cannot change once someone has signed it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consent_forms")
    version = models.PositiveIntegerField()
    text = models.TextField()
    opt_ins = models.JSONField(default=every_opt_in, help_text="Those that it offers.")
    comprehension = models.JSONField(default=list, help_text="See participants.screening.Check.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "version"], name="one_of_each_consent_version")
        ]


class Consent(AppendOnly):
    """That a participant signed a form. The name that they signed with is kept apart, where it can be erased."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="consents")
    form = models.ForeignKey(ConsentForm, models.RESTRICT, related_name="consents")
    protocol_number = models.CharField(max_length=100, blank=True)
    minimum_age = models.PositiveSmallIntegerField(default=18)
    opt_ins = models.JSONField(default=list, help_text="Those ticked at signing.")
    signed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "form"], name="one_signature_per_form")]


class Signature(models.Model):
    consent = models.OneToOneField(Consent, models.CASCADE, related_name="signature")
    name = models.CharField(max_length=200)


class Permission(models.Model):
    """An opt-in that holds now. A participant can take one back at any time."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="permissions")
    opt_in = models.CharField(max_length=10, choices=OptIn)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "opt_in"], name="each_opt_in_once")]
