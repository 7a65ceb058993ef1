"""Signing in by personal link, and the account's own pages."""

from typing import Any

from allauth.account import views as allauth_views
from allauth.account.utils import perform_login
from allauth.mfa.utils import is_mfa_enabled
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from participants.mail import mail_is_configured
from participants.models import PersonalLink
from studies.access import View, current_user, public, signed_in
from studies.models import User
from studies.tokens import hash_token


def sign_in_as(request: HttpRequest, user: User, next_url: str) -> HttpResponse:
    if request.user.is_authenticated:
        logout(request)
    return perform_login(request, user, email_verification="none", redirect_url=next_url)


@public
def personal_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST signs in, because mail scanners and chat previews open links too."""
    links = PersonalLink.objects.select_related("participant__study", "participant__user")
    link = links.filter(token_hash=hash_token(token)).first()
    if link is None or link.participant.user is None:
        return render(request, "studies/link_spent.html", status=410)
    if request.method == "POST":
        return sign_in_as(request, link.participant.user, link.next_url)
    return render(request, "participants/personal_link.html", {"study": link.participant.study})


@signed_in
def account(request: HttpRequest) -> HttpResponse:
    context = {"has_two_factor": is_mfa_enabled(current_user(request)), "has_mail": mail_is_configured()}
    return render(request, "participants/account.html", context)


def _needing_mail(view: View) -> View:
    """allauth would report that it had sent a message."""

    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        return (
            view(request, **kwargs) if mail_is_configured() else render(request, "participants/no_mail.html")
        )

    return guarded


reset_password = public(_needing_mail(allauth_views.password_reset))
manage_addresses = signed_in(_needing_mail(allauth_views.email))
