"""Who may open a page. Every view carries one rule, in its `access_rule`."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from studies.errors import Refused
from studies.models import Role, StaffMember, Study, User

View = Callable[..., HttpResponseBase]

ANY_STAFF = tuple(Role)


def current_user(request: HttpRequest) -> User:
    """The account behind a request that has passed a rule other than `public`."""
    return cast(User, request.user)


def roles_in(request: HttpRequest) -> frozenset[str]:
    """The roles held in the study whose page this is."""
    return getattr(request, "study_roles", frozenset())


def holds(held: Collection[str], allowed: Collection[str]) -> bool:
    return Role.OWNER in held or any(role in allowed for role in held)


def with_rule(view: View, rule: object) -> View:
    """Label a view with its rule, and show a refused action as a message on the page it came from."""

    @wraps(view)
    def explained(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except Refused as refusal:
            if request.method != "POST":
                raise PermissionDenied(str(refusal)) from refusal
            messages.error(request, str(refusal))
            back = request.headers.get("Referer", "")
            return redirect(back if url_has_allowed_host_and_scheme(back, request.get_host()) else "home")

    explained.access_rule = rule  # type: ignore[attr-defined]
    return explained


def public(view: View) -> View:
    return with_rule(view, "public")


def signed_in(view: View) -> View:
    return with_rule(login_required(view), "signed in")


def staff_with(*roles: Role) -> Callable[[View], View]:
    """For staff with one of `roles`, or the owner. The view is given the study in place of `study_id`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, study_id: int, **kwargs: Any) -> HttpResponseBase:
            members = StaffMember.objects.filter(user=current_user(request)).select_related("study")
            held = list(members.filter(study=study_id)) or list(members.filter(study__copies=study_id))
            if not held:
                raise Http404
            request.study_roles = frozenset(member.role for member in held)  # type: ignore[attr-defined]
            study = held[0].study if held[0].study_id == study_id else Study.objects.get(pk=study_id)
            request.study = study  # type: ignore[attr-defined]
            if not holds(roles_in(request), roles):
                raise PermissionDenied
            with timezone.override(study.time_zone):
                return view(request, study, **kwargs)

        return with_rule(login_required(guarded), frozenset({Role.OWNER, *roles}))

    return decorate
