from django.db import models
from django.utils import timezone

from participants.models.people import Participant


class Letter(models.Model):
    """An e-mail. Its address and text are dropped once a server has taken it, as they may hold a sign-in link."""

    participant = models.ForeignKey(Participant, models.CASCADE, null=True, related_name="letters")
    address = models.EmailField(blank=True)
    subject = models.CharField(max_length=250)
    body = models.TextField(blank=True)
    calendar = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=200, blank=True)
