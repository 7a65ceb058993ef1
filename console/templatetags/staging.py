"""What the console adds to the pages of lower layers."""

from itertools import pairwise
from typing import Any

from django import template

from console.models import Rehearsal
from console.preview import steps_to_preview
from console.readiness import Finding, check_before_opening
from markets.event_day.assignment import assignment
from markets.models import Event

register = template.Library()


@register.simple_tag
def findings_for(event: Event) -> list[Finding]:
    return check_before_opening(event)


@register.simple_tag
def rehearsal_of(event: Event) -> Rehearsal | None:
    if not event.study.copy_of_id:
        return None
    return Rehearsal.objects.filter(copy=event, source__isnull=False).select_related("source").first()


@register.simple_tag
def preview_choices(rehearsal: Rehearsal, step: str) -> dict[str, Any]:
    copy = rehearsal.copy
    arms = [each.value for each in copy.people_arms]
    arm, briefing = assignment(copy.seed, arms, copy.briefings, rehearsal.people)
    steps = steps_to_preview(copy)
    following = dict(pairwise(value for value, _ in steps)).get(step, step)
    return {"steps": steps, "following": following, "arm": arm, "briefing": briefing}
