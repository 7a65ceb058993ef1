import secrets
from collections.abc import Sequence
from dataclasses import fields

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from markets import specs
from markets.bins import Bins, show_number
from markets.claims import Claim
from markets.specs import QuestionSpec
from studies.models import Study

_FIELD_OF_SPEC = {each.name: each.name for each in fields(QuestionSpec)} | {
    "background": "text",
    "criteria": "details",
}


class QuestionKind(models.TextChoices):
    CLAIM = "claim", gettext_lazy("Claim")
    YES_NO = specs.YES_NO, gettext_lazy("Yes or no")
    CATEGORY = specs.CATEGORY, gettext_lazy("Categories")
    NUMBER = specs.NUMBER, gettext_lazy("Number")


class Scale(models.TextChoices):
    LINEAR = specs.LINEAR, gettext_lazy("Linear")
    LOG = specs.LOG, gettext_lazy("Logarithmic")


def paper_path(question: "Question", filename: str) -> str:
    return f"papers/{question.study_id}/{secrets.token_hex(16)}.pdf"


class Question(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    key = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=QuestionKind, default=QuestionKind.CLAIM)
    title = models.TextField(blank=True, help_text="The question; for a claim, its paper's title.")
    text = models.TextField(blank=True, help_text="The background; for a claim, the claim.")
    details = models.TextField(blank=True, help_text="How it will be resolved; for a claim, the replication.")
    outcome_count = models.PositiveIntegerField(default=2)
    prior = models.JSONField(null=True, blank=True, help_text="Opening prices, if they are not equal.")
    prior_text = models.TextField(blank=True, help_text="The prior as it was typed.")
    outcome_is_public = models.BooleanField(default=False, help_text="Participants could look it up.")
    paper = models.FileField(upload_to=paper_path, blank=True)

    # The other fields of markets.claims.Claim.
    facts = models.JSONField(default=dict)

    # The other fields of markets.specs.QuestionSpec.
    url = models.CharField(max_length=specs.MAX_URL_LENGTH, blank=True)
    begins_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    resolves_at = models.DateTimeField(null=True, blank=True)
    categories = models.JSONField(default=list, blank=True)
    bin_edges = models.JSONField(default=list, blank=True, help_text="See markets.bins.Bins.")
    scale = models.CharField(max_length=10, choices=Scale, default=Scale.LINEAR)
    unit = models.CharField(max_length=specs.MAX_UNIT_LENGTH, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_question_per_key")]

    def __str__(self) -> str:
        return self.title or self.key

    @property
    def is_claim(self) -> bool:
        return self.kind == QuestionKind.CLAIM

    @property
    def is_yes_no(self) -> bool:
        """Outcome 1 is yes, and a market's level is its probability."""
        return self.kind in (QuestionKind.CLAIM, QuestionKind.YES_NO)

    @property
    def bins(self) -> Bins:
        return Bins(self.bin_edges, self.scale == Scale.LOG)

    @property
    def inner_bin_count(self) -> int:
        return self.outcome_count - 2

    @property
    def inner_range(self) -> str:
        ends = {"low": show_number(self.bin_edges[0]), "high": self.with_unit(self.bin_edges[-1])}
        return _("%(low)s to %(high)s") % ends

    @property
    def prior_in_words(self) -> str:
        return self.describe(self.prior) if self.prior else ""

    @property
    def outcome_labels(self) -> list[str]:
        return [self.outcome_label(outcome) for outcome in range(self.outcome_count)]

    def outcome_label(self, outcome: int) -> str:
        if self.kind == QuestionKind.NUMBER:
            return self.range_label(outcome, outcome)
        if self.kind == QuestionKind.CATEGORY:
            return self.categories[outcome]
        if self.is_claim:
            return _("Replicated") if outcome else _("Did not replicate")
        return _("Yes") if outcome else _("No")

    def with_unit(self, value: float) -> str:
        return f"{show_number(value)} {self.unit}".strip()

    def range_label(self, first: int, last: int) -> str:
        low, high = self.bins.ends(first, last)
        if high is None:
            return _("any value") if low is None else _("%s or more") % self.with_unit(low)
        if low is None:
            return _("under %s") % self.with_unit(high)
        return _("%(low)s to under %(high)s") % {"low": show_number(low), "high": self.with_unit(high)}

    def describe(self, prices: Sequence[float]) -> str:
        """What these prices forecast, in a few words."""
        if self.is_yes_no:
            return f"{prices[1]:.0%}"
        if self.kind == QuestionKind.CATEGORY:
            price = max(prices)
            return f"{self.categories[list(prices).index(price)]} ({price:.0%})"
        low, median, high = (self._quantile_text(prices, level) for level in (0.1, 0.5, 0.9))
        values = {"median": f"{median} {self.unit}".strip(), "low": low, "high": high}
        return _("%(median)s (80%% range: %(low)s to %(high)s)") % values

    def _quantile_text(self, prices: Sequence[float], level: float) -> str:
        sign = "<" if level < prices[0] else "≥" if level > 1 - prices[-1] else ""
        return sign + show_number(self.bins.quantile(prices, level))

    def as_claim(self) -> Claim:
        return Claim(id=self.key, title=self.title, claim=self.text, replication=self.details, **self.facts)

    def set_claim(self, claim: Claim) -> None:
        facts = dict(vars(claim))
        self.key, self.title = facts.pop("id"), facts.pop("title")
        self.text, self.details = facts.pop("claim"), facts.pop("replication")
        self.facts = facts

    def set_claim_prior(self, text: str) -> None:
        self.prior_text, self.prior = text, specs.yes_no_prior(text) if text else None

    def as_spec(self) -> QuestionSpec:
        return QuestionSpec(**{name: getattr(self, field) for name, field in _FIELD_OF_SPEC.items()})

    def set_spec(self, spec: QuestionSpec) -> None:
        for name, field in _FIELD_OF_SPEC.items():
            setattr(self, field, getattr(spec, name))
        self.outcome_count, self.prior = spec.outcome_count, spec.prior


class Resolution(models.Model):
    """Kept off the question, so that showing a question cannot show its outcome. See markets.resolving."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="resolution")
    outcome = models.PositiveIntegerField(null=True, help_text="Empty if the question was annulled.")
    value = models.FloatField(null=True, help_text="A number question's true value; `outcome` is its bin.")
    reveal_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        if self.outcome is None:
            return _("Annulled")
        label = self.question.outcome_label(self.outcome)
        return label if self.value is None else f"{self.question.with_unit(self.value)} ({label})"
