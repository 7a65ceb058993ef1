from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from participants.models import Participant
from studies.models import Study


class Interviewee(models.Model):
    """A person whose words count: a participant, or someone who was interviewed outside the platform."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="interviewees")
    participant = models.OneToOneField(Participant, models.CASCADE, null=True, related_name="interviewee")

    # Only for someone outside. A participant has a number and opt-ins of their own.
    number = models.PositiveIntegerField(null=True)
    allows_quoting = models.BooleanField(default=False)
    allows_sharing = models.BooleanField(default=False)

    class Meta:
        ordering = [models.F("participant__number").asc(nulls_last=True), "number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_of_each_interviewee")]

    def __str__(self) -> str:
        return str(self.participant) if self.participant else gettext("Interviewee %d") % (self.number or 0)


class TranscriptKind(models.TextChoices):
    INTERVIEW = "interview", _("Interviews")
    ANSWERS = "answers", _("Open survey answers")


class Transcript(models.Model):
    """Change `text` only through interviews.rewriting, which moves the excerpts with it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="transcripts")
    kind = models.CharField(max_length=10, choices=TranscriptKind, default=TranscriptKind.INTERVIEW)
    name = models.CharField(max_length=200)
    fingerprint = models.CharField(max_length=64, help_text="Of its source, so that nothing comes in twice.")
    revision = models.PositiveIntegerField(default=0)
    is_released = models.BooleanField(default=False, help_text="Its names have been replaced and reviewed.")
    is_blind = models.BooleanField(default=False, help_text="Each coder sees only their own work on it.")
    answer_keys = models.JSONField(default=list, help_text="The survey answers that it has taken in.")
    created_at = models.DateTimeField(default=timezone.now)
    units = models.JSONField(default=dict, help_text="Where interviewees' sentences and turns start and end.")
    # Last, because SQLite reads through a long value to reach the columns after it.
    text = models.TextField()
    folded_text = models.TextField(help_text="For searching; see interviews.text.characters.fold.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("transcript", args=[self.study_id, self.pk])


class Speaker(models.Model):
    """Who a label in a transcript's text stands for. The empty label stands for text before any label."""

    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="speakers")
    label = models.CharField(max_length=100, blank=True)
    interviewee = models.ForeignKey(Interviewee, models.SET_NULL, null=True, related_name="speakers")
    is_interviewer = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["transcript", "label"], name="one_speaker_per_label")]
