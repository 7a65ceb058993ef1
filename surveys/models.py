from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from participants.models import Participant
from studies.models import Study
from surveys.definition import Survey


class Defined(models.Model):
    """`definition` is the JSON of a surveys.definition.Survey."""

    definition = models.JSONField(default=dict)
    version = models.PositiveIntegerField(default=1)

    class Meta:
        abstract = True

    @cached_property
    def survey(self) -> Survey:
        return Survey.model_validate(self.definition)


class Instrument(Defined):
    """A questionnaire, as it now stands. Its earlier versions live on in the administrations that used them."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="instruments")
    name = models.CharField(_("name"), max_length=200)
    ready_made = models.CharField(max_length=10, blank=True)
    import_report = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("instrument", args=[self.study_id, self.pk])


class Audience(models.TextChoices):
    PARTICIPANTS = "participants", _("People who have already joined this study")
    ANYONE = "anyone", _("Anyone with the link, once they have signed up and consented")


class Administration(Defined):
    """One use of an instrument. Its definition follows the instrument's until someone starts to answer."""

    instrument = models.ForeignKey(Instrument, models.RESTRICT, related_name="administrations")
    name = models.CharField(max_length=250)
    items = models.JSONField(default=list)
    tallies = models.JSONField(default=dict)
    # These three are set only for a survey that is sent by itself.
    slug = models.CharField(max_length=32, null=True, unique=True)
    audience = models.CharField(max_length=12, choices=Audience, blank=True)
    is_open = models.BooleanField(default=False)
    reminded_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("survey_results", args=[self.instrument.study_id, self.pk])


class ResponseState(models.TextChoices):
    STARTED = "started", _("Started")
    FINISHED = "finished", _("Finished")
    DECLINED = "declined", _("Skipped the rest")
    ERASED = "erased", _("Withdrew")


class Response(models.Model):
    """One row holds all of a person's answers, so a page is one write and results are one read."""

    administration = models.ForeignKey(Administration, models.CASCADE, related_name="responses")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="responses")
    state = models.CharField(max_length=10, choices=ResponseState, default=ResponseState.STARTED)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    pages_done = models.PositiveIntegerField(default=0)
    failed_checks = models.PositiveIntegerField(default=0)
    # By cell (see surveys.cells), from finished pages only. Null: shown and skipped. Absent: not shown, or not yet.
    answers = models.JSONField(default=dict)
    passed_over = models.JSONField(default=list)
    orders = models.JSONField(default=dict)
    fields = models.JSONField(default=dict)
    # The rest of a surveys.walking.Progress, while the response is unfinished.
    progress = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["administration", "participant"], name="one_response_each")
        ]
