from django.db import models
from django.urls import reverse
from django.utils import timezone

from markets.models import Event, Question
from studies.models import Study


class StoredPopulation(models.Model):
    """A population file, kept whole and named by its content."""

    sha256 = models.CharField(max_length=64, unique=True)
    content = models.TextField()


class StudyPopulation(models.Model):
    """A population that a study has trained or brought in."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="populations")
    stored = models.ForeignKey(StoredPopulation, models.PROTECT, to_field="sha256", related_name="in_studies")
    name = models.CharField(max_length=100)
    # From its card, so that a list need not open the files.
    design = models.CharField(max_length=20)
    claims = models.PositiveIntegerField()
    brier = models.FloatField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "stored"], name="one_entry_per_population")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("population", args=[self.study_id, self.pk])


class TrainingTable(models.Model):
    """Claims with outcomes, to train on. They are not the study's questions."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="training_tables")
    name = models.CharField(max_length=255)
    size = models.PositiveIntegerField()
    claims = models.JSONField(help_text="The fields of each markets.claims.Claim.")
    outcomes = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)


class EventBots(models.Model):
    """An event's population. An event with no row, or no file yet, has the one that ships with the release."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="bots")
    stored = models.ForeignKey(
        StoredPopulation, models.PROTECT, to_field="sha256", null=True, related_name="in_events"
    )
    name = models.CharField(max_length=100, blank=True, help_text="Empty for the shipped population.")
    shows_explanations = models.BooleanField(default=False)


class ClaimFeatures(models.Model):
    """What has been found out about a claim's paper. See botengine.features.finding."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="features")

    paper_name = models.CharField(max_length=255, null=True, help_text="The file that was read.")
    paper_error = models.TextField(blank=True)
    from_paper = models.JSONField(default=dict)
    doi_in_paper = models.TextField(blank=True)
    tests = models.JSONField(default=list)
    chosen_test = models.PositiveIntegerField(null=True, help_text="Which of `tests` is the claim's own.")

    doi = models.TextField(blank=True, help_text="The DOI that was looked up.")
    as_of = models.DateField(null=True)
    from_services = models.JSONField(default=dict)
    service_notes = models.JSONField(default=list)

    corrections = models.JSONField(default=dict, help_text="By feature; null makes it missing.")
