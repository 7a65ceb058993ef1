import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from interviews.models.transcripts import Interviewee, Transcript
from studies.models import Study, User


class Code(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="codes")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    name = models.CharField(max_length=200)
    definition = models.TextField(blank=True)
    colour = models.CharField(max_length=7)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("code", args=[self.study_id, self.pk])


class Coder(models.Model):
    """A member of staff, or someone who is known only by their name in an imported project."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="coders")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    name = models.CharField(max_length=254)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_coder_per_account")]

    def __str__(self) -> str:
        return self.name


class Excerpt(models.Model):
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="excerpts")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text = models.TextField()

    def get_absolute_url(self) -> str:
        return f"{self.transcript.get_absolute_url()}#at-{self.start}-{self.end}"


class Quote(models.Model):
    """One interviewee's own words in an excerpt. Findings count these, and so never the interviewer's."""

    excerpt = models.ForeignKey(Excerpt, models.CASCADE, related_name="quotes")
    interviewee = models.ForeignKey(Interviewee, models.CASCADE, related_name="quotes")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    text = models.TextField()


class Verdict(models.TextChoices):
    KEPT = "kept", _("Kept")
    DROPPED = "dropped", _("Dropped")


class Coding(models.Model):
    excerpt = models.ForeignKey(Excerpt, models.CASCADE, related_name="codings", db_index=False)
    code = models.ForeignKey(Code, models.CASCADE, related_name="codings")
    coder = models.ForeignKey(Coder, models.CASCADE, related_name="codings")
    created_at = models.DateTimeField(default=timezone.now)
    # Reconciling keeps a dropped coding, so that agreement still measures what the coders did apart.
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    judge = models.ForeignKey(Coder, models.SET_NULL, null=True, related_name="+")
    is_chosen = models.BooleanField(default=False, help_text="It is quoted in the findings.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["excerpt", "code", "coder"], name="one_coding_each")]


class Memo(models.Model):
    """On an excerpt (and so its transcript), a transcript, a code or, with none of these, the study."""

    author = models.ForeignKey(Coder, models.CASCADE, related_name="memos")
    transcript = models.ForeignKey(Transcript, models.CASCADE, null=True, related_name="memos")
    excerpt = models.ForeignKey(Excerpt, models.CASCADE, null=True, related_name="memos")
    code = models.ForeignKey(Code, models.CASCADE, null=True, related_name="memos")
    text = models.TextField()
    is_held = models.BooleanField(default=False, help_text="Imported, and not yet checked for names.")
    created_at = models.DateTimeField(default=timezone.now)


class Finish(models.Model):
    """A coder has read a transcript to the end, so what they left uncoded is a judgement too."""

    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="finishes")
    coder = models.ForeignKey(Coder, models.CASCADE, related_name="finishes")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["transcript", "coder"], name="one_finish_each")]


class UndoStep(models.Model):
    """How to take back one thing that a coder did to a transcript; see interviews.coding."""

    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="undo_steps")
    coder = models.ForeignKey(Coder, models.CASCADE, related_name="+")
    step = models.JSONField()


def upload_path(upload: "ProjectImport", filename: str) -> str:
    return f"coding/{upload.study_id}/{secrets.token_hex(16)}"


class ProjectImport(models.Model):
    """An uploaded project. Its file is deleted as soon as it has been read."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="project_imports")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    file = models.FileField(upload_to=upload_path, blank=True)
    tally = models.JSONField(null=True, help_text="Kept until the person who uploaded it has seen it.")
