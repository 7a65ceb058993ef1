"""The rules for an event's pages: its staff, or a participant at the right step."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from markets.journey import Step, current_step
from markets.models import Seat
from studies.access import View, current_user, staff_with, with_rule
from studies.models import Role, Study


def event_staff_with(*roles: Role) -> Callable[[View], View]:
    """As `staff_with`, but the view is given the event in place of `study_id` and `event_id`."""

    def decorate(view: View) -> View:
        @staff_with(*roles)
        @wraps(view)
        def guarded(request: HttpRequest, study: Study, event_id: int, **kwargs: Any) -> HttpResponseBase:
            request.event = event = get_object_or_404(study.events, pk=event_id)  # type: ignore[attr-defined]
            return view(request, event, **kwargs)

        return guarded

    return decorate


def step_url(seat: Seat, step: Step | None = None) -> str:
    return reverse(f"step_{step or current_step(seat)}", args=[seat.event.slug])


def at_step(steps: Step | Collection[Step]) -> Callable[[View], View]:
    """For a participant who is at one of `steps`; at any other, they are sent to their own.

    The view is given their seat in place of `slug`.
    """
    allowed = [steps] if isinstance(steps, Step) else steps

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponseBase:
            seats = Seat.objects.select_related("event__study", "participant__study")
            seat = get_object_or_404(seats, event__slug=slug, participant__user=current_user(request))
            step = current_step(seat)
            if step not in allowed:
                return redirect(step_url(seat, step))
            request.seat, request.step = seat, step  # type: ignore[attr-defined]
            return view(request, seat, **kwargs)

        return with_rule(login_required(guarded), "participant")

    return decorate
