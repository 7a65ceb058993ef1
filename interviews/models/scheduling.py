from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from participants.models import Participant
from studies.models import Study, User
from studies.money import UNIT


class Guide(models.Model):
    """One round of interviews: what is asked, for how long, and for what fee."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="guides")
    name = models.CharField(_("name"), max_length=200)
    topics = models.TextField(_("topics and questions"))
    minutes = models.PositiveIntegerField(_("length in minutes"), default=30)
    fee_micros = models.BigIntegerField(default=20 * UNIT)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("interview_round", args=[self.study_id, self.pk])


class Slot(models.Model):
    guide = models.ForeignKey(Guide, models.CASCADE, related_name="slots")
    interviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    meeting_url = models.URLField(max_length=1000, blank=True)


class InterviewState(models.TextChoices):
    INVITED = "invited", _("Invited")
    BOOKED = "booked", _("Booked")
    COMPLETED = "completed", _("Completed")
    DECLINED = "declined", _("Declined")
    CANCELLED = "cancelled", _("Cancelled")


PENDING = (InterviewState.INVITED, InterviewState.BOOKED)


class Interview(models.Model):
    guide = models.ForeignKey(Guide, models.CASCADE, related_name="interviews")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="interviews")
    state = models.CharField(max_length=10, choices=InterviewState, default=InterviewState.INVITED)
    fee_micros = models.BigIntegerField(help_text="As promised in the invitation.")
    slot = models.OneToOneField(Slot, models.SET_NULL, null=True, related_name="interview")
    meeting_url = models.URLField(_("meeting link"), max_length=1000, blank=True)
    notes = models.TextField(_("notes"), blank=True)
    invited_at = models.DateTimeField(default=timezone.now)
    completed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["guide", "participant"], name="one_interview_each")]

    def get_absolute_url(self) -> str:
        return reverse("interview", args=[self.guide.study_id, self.pk])

    @property
    def is_pending(self) -> bool:
        return self.state in PENDING

    @property
    def link(self) -> str:
        return self.meeting_url or (self.slot.meeting_url if self.slot else "")
