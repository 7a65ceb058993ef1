from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractBaseUser):
    """An account. One made for a personal link has no address and no password."""

    email = models.EmailField(_("e-mail address"), unique=True, null=True)
    is_active = models.BooleanField(default=True)
    is_researcher = models.BooleanField(default=False, help_text="May create studies.")
    is_for_link = models.BooleanField(
        default=False,
        help_text="Staff may have seen its link, so it is good for one study's participant only.",
    )

    objects = BaseUserManager()

    USERNAME_FIELD = "email"
    EMAIL_FIELD = "email"

    def __str__(self) -> str:
        return self.email or f"Account {self.pk}"


class AccessLink(models.Model):
    """A one-time link: it signs `user` in, or gives whoever uses it a role or the right to make studies."""

    token_hash = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    study = models.ForeignKey("studies.Study", models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=20, blank=True)
    makes_researcher = models.BooleanField(default=False)
    next_url = models.CharField(max_length=200, default="/")
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)
