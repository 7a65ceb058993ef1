from django.db import models


class StoredPopulation(models.Model):
    """A population file that an event has used, kept whole so that the event replays in any later release."""

    sha256 = models.CharField(max_length=64, unique=True)
    content = models.TextField()
