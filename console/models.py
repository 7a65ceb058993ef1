from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from markets.models import Event
from studies.models import User


class Skill(models.TextChoices):
    """How well one scripted participant tells what will happen from what will not."""

    GUESSING = "guessing", _("Guessing: their opinions have nothing to do with the outcomes")
    FAIR = "fair", _("Fair: each rates a true claim above a false one 65 times in 100")
    GOOD = "good", _("Good: 80 times in 100")
    EXPERT = "expert", _("Expert: 95 times in 100")

    @property
    def short_label(self) -> str:
        return str(self.label).partition(":")[0]


class Rehearsal(models.Model):
    """A copy of an event, in a practice study of its own, that was run fast or is being previewed."""

    source = models.ForeignKey(Event, models.SET_NULL, null=True, related_name="rehearsals")
    copy = models.OneToOneField(Event, models.CASCADE, related_name="rehearsal")
    previewer = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    people = models.PositiveIntegerField()
    skill = models.CharField(max_length=10, choices=Skill, default=Skill.GUESSING)
    uses_recorded_outcomes = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        assert self.source is not None
        return reverse("rehearsal", args=[self.source.study_id, self.source_id, self.pk])

    @property
    def skill_name(self) -> str:
        return Skill(self.skill).short_label
