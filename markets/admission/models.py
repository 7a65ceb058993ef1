from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from markets.models.events import Event, Seat
from participants.models import Participant


class Entrance(models.Model):
    """The ways into an event. An event with no row has the defaults."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="entrance")
    places = models.PositiveIntegerField(null=True, blank=True)
    open_sign_up = models.BooleanField(default=True)
    prolific_code = models.CharField(max_length=40, blank=True, help_text="Empty if Prolific is not used.")
    prolific_token = models.CharField(max_length=64, blank=True, help_text="The secret in Prolific's link.")
    confirmed_public = models.JSONField(
        default=list, help_text="The questions that staff agreed to pay on, though their outcomes are public."
    )


def entrance_of(event: Event) -> Entrance:
    return Entrance.objects.filter(event=event).first() or Entrance(event=event)


class ApplicationState(models.TextChoices):
    INVITED = "invited", _("Invited")
    APPLIED = "applied", _("Signed up")
    WAITING = "waiting", _("On the waiting list")
    ADMITTED = "admitted", _("Has a place")
    DECLINED = "declined", _("Declined")


class Application(models.Model):
    """Someone's way to a seat. They get one once they are eligible, approved and have signed, if one is free."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="applications")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="applications")
    state = models.CharField(max_length=10, choices=ApplicationState, default=ApplicationState.APPLIED)
    is_approved = models.BooleanField(default=False)
    queued_at = models.DateTimeField(null=True, help_text="When they joined the waiting list.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "participant"], name="one_application_each")]


class Reminder(models.Model):
    """That a reminder was queued. A new start time gets new ones."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="reminders")
    starts_at = models.DateTimeField()
    hours_before = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "starts_at", "hours_before"], name="each_reminder_once")
        ]


class Debriefing(models.Model):
    """That someone has read what was withheld from them."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="debriefing")
    read_at = models.DateTimeField(default=timezone.now)


class Waiver(models.Model):
    """Pays one seat on the drawn market although it made too few trades."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="waiver")
    reason = models.CharField(max_length=300)
