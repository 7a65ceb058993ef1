from typing import Any

from django import template

from markets.admission.cost import cost_range
from markets.event_day.help_desk import help_context
from markets.models import Event

register = template.Library()


@register.simple_tag
def help_desk_of(request: Any) -> dict[str, Any]:
    return help_context(request.seat, request.step)


@register.filter
def has_bots(event: Event) -> bool:
    """Whether any program trades in the hybrid arm: the population, the forecaster or an API bot."""
    return bool(event.bots_share) or cost_range(event).bots_micros > 0


@register.filter
def countdown(seconds: int) -> str:
    """3725 seconds are "1:02:05", and 65 "1:05"."""
    minutes, second = divmod(seconds, 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
