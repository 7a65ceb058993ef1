from django.db import models
from django.utils import timezone

from markets.models.events import Event, Seat


class Announcement(models.Model):
    """What staff told everyone in an event. Every arm gets the same words."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="announcements")
    text = models.TextField()
    tick = models.PositiveIntegerField()
    at = models.DateTimeField(default=timezone.now)


class HelpRequest(models.Model):
    """A participant's question to the staff, and the answer, which only they see."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="help_requests")
    text = models.TextField()
    asked_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True)
    answered_at = models.DateTimeField(null=True)
