"""Sends allauth's mail (verification, password reset) the way all other mail goes."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest

from participants.mail import mail_is_configured, post
from participants.models import Letter

AFTER_VERIFYING = "after_verifying"
"""The session's key for the page that is waiting for the address to be confirmed."""


class AccountAdapter(DefaultAccountAdapter):
    def get_email_verification_redirect_url(self, email_address: Any) -> str:
        waiting = self.request.session.pop(AFTER_VERIFYING, None)
        return waiting or super().get_email_verification_redirect_url(email_address)

    def should_send_confirmation_mail(self, request: HttpRequest, email_address: Any, signup: bool) -> bool:
        return mail_is_configured()

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        site = {"name": "Hybrid Market", "domain": self.request.get_host()}
        message = self.render_mail(template_prefix, email, {**context, "email": email, "current_site": site})
        post([Letter(address=email, subject=message.subject, body=message.body)], None)
