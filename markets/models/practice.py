from django.db import models

from markets.models.events import Seat


class Practice(models.Model):
    """A participant's way through the practice markets and the quiz. None of it touches the ledger."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="practice")
    orders = models.JSONField(
        default=list, help_text="[market, key, contract, shares] of each fill, in order."
    )
    quiz_attempts = models.PositiveIntegerField(default=0)
    first_mistakes = models.JSONField(default=list, help_text="The quiz items missed at the first attempt.")
    passed_at = models.DateTimeField(null=True)
