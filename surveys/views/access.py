"""The rules for surveys' staff pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from studies.access import View, staff_with
from studies.models import Role, Study
from surveys.models import Administration

READERS = (Role.MANAGER, Role.ANALYST)


def instrument_staff_with(*roles: Role) -> Callable[[View], View]:
    """As `staff_with`, but the view is given the instrument."""

    def decorate(view: View) -> View:
        @staff_with(*roles)
        @wraps(view)
        def guarded(
            request: HttpRequest, study: Study, instrument_id: int, **kwargs: Any
        ) -> HttpResponseBase:
            return view(request, get_object_or_404(study.instruments, pk=instrument_id), **kwargs)

        return guarded

    return decorate


def results_staff_with(*roles: Role) -> Callable[[View], View]:
    """As `staff_with`, but the view is given the administration."""

    def decorate(view: View) -> View:
        @staff_with(*roles)
        @wraps(view)
        def guarded(
            request: HttpRequest, study: Study, administration_id: int, **kwargs: Any
        ) -> HttpResponseBase:
            uses = Administration.objects.filter(instrument__study=study).select_related("instrument__study")
            return view(request, get_object_or_404(uses, pk=administration_id), **kwargs)

        return guarded

    return decorate
