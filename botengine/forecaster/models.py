from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from markets.models import Event, Question
from studies.models import Study
from studies.money import UNIT

MAX_CONCURRENCY = 32


class Setup(models.Model):
    """A study's language model. Without one that is on, nothing is sent anywhere. Money is US dollars."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="forecaster")
    is_on = models.BooleanField(_("The forecaster is on"), default=False)
    server = models.CharField(_("server's address"), max_length=300, blank=True)
    model = models.CharField(_("model"), max_length=200)
    sealed_key = models.TextField(blank=True, help_text="See botengine.forecaster.keys.")
    thinks = models.BooleanField(_("It is a reasoning model"), default=False)
    training_cutoff = models.DateField(_("training cut-off"), null=True, blank=True)
    input_price_micros = models.BigIntegerField(null=True, help_text="For a million tokens.")
    output_price_micros = models.BigIntegerField(null=True)
    cap_micros = models.BigIntegerField(default=5 * UNIT)
    spent_micros = models.BigIntegerField(default=0, help_text="With the most that calls under way can cost.")
    concurrency = models.PositiveSmallIntegerField(default=4)
    recipe = models.JSONField(default=dict, help_text="Fields of botengine.forecaster.recipe.Recipe.")
    prompts = models.JSONField(default=dict, help_text="Replaced and added prompts, by name.")


class Document(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="forecaster_documents")
    title = models.TextField()
    published = models.DateField()
    url = models.TextField(blank=True)
    text = models.TextField()
    fingerprint = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "fingerprint"], name="one_of_each_document")]


class CachedCall(models.Model):
    """The answer to a call to a model or a source. Those of commands have no study."""

    key = models.CharField(max_length=90, primary_key=True)
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="+")
    value = models.JSONField()
    cost_micros = models.BigIntegerField()


class TrialKind(models.TextChoices):
    BACKTEST = "backtest", _("Back-test")
    SWEEP = "sweep", _("Sweep")


class Trial(models.Model):
    """A back-test or a sweep. It keeps its files, so that one that stopped can resume."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="forecaster_trials")
    kind = models.CharField(max_length=10, choices=TrialKind)
    name = models.CharField(max_length=255)
    questions = models.BinaryField()
    resolutions_name = models.CharField(max_length=255, blank=True)
    resolutions = models.BinaryField(default=b"")
    are_claims = models.BooleanField(default=False)
    split = models.CharField(max_length=10)
    on = models.DateField(null=True)
    limit = models.PositiveIntegerField(null=True)
    report = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("forecaster_trial", args=[self.study_id, self.pk])


class Forecast(models.Model):
    """On one of the study's questions, or in a back-test. It never changes."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="model_forecasts")
    question = models.ForeignKey(Question, models.CASCADE, null=True, related_name="model_forecasts")
    wording = models.CharField(
        max_length=64, blank=True, help_text="A hash of the question as it then stood."
    )
    trial = models.ForeignKey(Trial, models.CASCADE, null=True, related_name="forecasts")
    title = models.TextField()
    model = models.CharField(max_length=200)
    cutoff = models.DateField()
    probability = models.FloatField(null=True)
    failure = models.TextField(blank=True)
    articles = models.PositiveIntegerField()
    cost_micros = models.BigIntegerField()
    working = models.JSONField(help_text="A botengine.forecaster.working.Working.")
    made_at = models.DateTimeField(default=timezone.now)

    def get_absolute_url(self) -> str:
        return reverse("model_forecast", args=[self.study_id, self.pk])


class PartRole(models.TextChoices):
    SCORED = "scored", _("Stands beside the markets, and is scored with them")
    TRADER = "trader", _("Trades in the markets that have bots, and is scored too")
    ABSENT = "absent", _("Takes no part")


class Part(models.Model):
    """The forecaster's part in an event. Without one, it takes none."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="forecaster_part")
    role = models.CharField(_("The forecaster"), max_length=10, choices=PartRole, default=PartRole.ABSENT)
    cash_micros = models.BigIntegerField()
    orders_per_minute = models.PositiveSmallIntegerField(default=6)


class Entry(models.Model):
    """The forecast that stood when an event opened. A later one changes neither its trades nor its score."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="forecaster_entries")
    forecast = models.ForeignKey(Forecast, models.CASCADE, related_name="entries")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "forecast"], name="one_entry_each")]
