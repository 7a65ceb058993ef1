import secrets

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.claims import Claim
from studies.models import Study


class QuestionKind(models.TextChoices):
    CLAIM = "claim"


def paper_path(question: "Question", filename: str) -> str:
    return f"papers/{question.study_id}/{secrets.token_hex(16)}.pdf"


class Question(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    key = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=QuestionKind, default=QuestionKind.CLAIM)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    details = models.TextField(blank=True, help_text="How it will be resolved: the replication's design.")
    outcome_count = models.PositiveIntegerField(default=2)
    # The other fields of markets.claims.Claim.
    facts = models.JSONField(default=dict)
    outcome_is_public = models.BooleanField(default=False, help_text="Participants could look it up.")
    paper = models.FileField(upload_to=paper_path, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_question_per_key")]

    def __str__(self) -> str:
        return self.title or self.key

    @property
    def outcome_labels(self) -> list[str]:
        return [_("Did not replicate"), _("Replicated")]

    def as_claim(self) -> Claim:
        return Claim(id=self.key, title=self.title, claim=self.text, replication=self.details, **self.facts)

    def set_claim(self, claim: Claim) -> None:
        facts = dict(vars(claim))
        self.key, self.title = facts.pop("id"), facts.pop("title")
        self.text, self.details = facts.pop("claim"), facts.pop("replication")
        self.facts = facts


class Resolution(models.Model):
    """Kept off the question, so that showing a question cannot show its outcome. See markets.resolving."""

    question = models.OneToOneField(Question, models.CASCADE, related_name="resolution")
    outcome = models.PositiveIntegerField(null=True, help_text="Empty if the question was annulled.")
    reveal_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return _("Annulled") if self.outcome is None else self.question.outcome_labels[self.outcome]
