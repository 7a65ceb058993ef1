from django.db import models
from django.utils import timezone

from participants.models import Participant
from studies.models import Study


class Instrument(models.Model):
    """A questionnaire. `definition` holds its pages; see surveys.ready_made for the shape."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="instruments")
    name = models.CharField(max_length=200)
    definition = models.JSONField()

    def __str__(self) -> str:
        return self.name


class Administration(models.Model):
    """One use of an instrument. A repeating page is shown once for each of `items`."""

    instrument = models.ForeignKey(Instrument, models.RESTRICT, related_name="administrations")
    name = models.CharField(max_length=250)
    items = models.JSONField(default=list)


class Response(models.Model):
    administration = models.ForeignKey(Administration, models.CASCADE, related_name="responses")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="responses")
    pages_done = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["administration", "participant"], name="one_response_each")
        ]


class Answer(models.Model):
    response = models.ForeignKey(Response, models.CASCADE, related_name="answers")
    question = models.CharField(max_length=100)
    item = models.CharField(max_length=100, blank=True)
    value = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["response", "question", "item"], name="one_answer_each")
        ]
