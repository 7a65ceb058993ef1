from django.db import models
from django.urls import reverse
from django.utils import timezone

from studies.models.accounts import User
from studies.models.study import Study


class JobState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(models.Model):
    """Slow work, kept as a row so that it survives a restart."""

    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="jobs")
    started_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=200)
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=JobState, default=JobState.WAITING, db_index=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    result_url = models.CharField(max_length=300, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    alive_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.study_id, self.pk])

    def report(self, done: float) -> None:
        """Note progress, from 0 to 1. It is saved about once a second."""
        self.progress = done
