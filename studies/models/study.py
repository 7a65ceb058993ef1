from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from studies.models.accounts import User
from studies.models.append_only import AppendOnly


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    MANAGER = "manager", _("Manager")
    INTERVIEWER = "interviewer", _("Interviewer")
    ANALYST = "analyst", _("Analyst")
    CODER = "coder", _("Coder")
    FINANCE = "finance", _("Finance")


class Study(models.Model):
    name = models.CharField(_("name"), max_length=200)
    description = models.TextField(_("description"), blank=True, help_text=_("Shown to people who join."))
    currency = models.CharField(_("currency"), max_length=3, default="USD")
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    # A demonstration or a rehearsal: its participants may be scripted, and its money is owed to nobody.
    is_practice = models.BooleanField(default=False)
    # For a rehearsal: the study that it copies, whose staff may open it.
    copy_of = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="copies")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, help_text="When its identities were cut loose.")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.pk])


class StaffMember(models.Model):
    """One role of one person in one study. A person may hold several."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="staff")
    user = models.ForeignKey(User, models.PROTECT, related_name="staff_roles")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user", "role"], name="one_of_each_role")]


class AuditEntry(AppendOnly):
    study = models.ForeignKey(Study, models.CASCADE, related_name="audit_trail")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=60)
    details = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)
