"""What the panels of markets.admission show on other apps' pages."""

from typing import Any

from django import template

from markets.admission.cost import cost_range
from markets.admission.known_outcomes import unconfirmed
from markets.admission.models import Application, ApplicationState
from markets.admission.places import waiting_to_get_in
from markets.models import Event
from studies.models import User

register = template.Library()


@register.simple_tag
def admission_of(event: Event) -> dict[str, Any]:
    return {
        "cost": cost_range(event),
        "unconfirmed": unconfirmed(event),
        "public": sum(question.outcome_is_public for question in event.questions),
        "to_approve": waiting_to_get_in(event).filter(is_approved=False).count(),
    }


@register.simple_tag
def open_applications(user: User) -> list[Application]:
    mine = Application.objects.filter(participant__user=user).exclude(state=ApplicationState.ADMITTED)
    return list(mine.select_related("event__study").order_by("-pk"))
