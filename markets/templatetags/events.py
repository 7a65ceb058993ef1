from datetime import timedelta

from babel.dates import format_timedelta
from django import template

from markets.journey import Step
from markets.models import Event
from participants.protocol import protocol_of

register = template.Library()


@register.filter
def length(ticks: int) -> str:
    """7200 ticks are "2 hours", and 5400 "90 minutes"."""
    return format_timedelta(timedelta(seconds=ticks), threshold=2, locale="en")


@register.simple_tag
def steps_of(event: Event) -> list[Step]:
    absent = {
        Step.OUT: True,
        Step.PRACTICE: not event.requires_practice,
        Step.DEBRIEF: not protocol_of(event.study).debriefing,
        Step.PRE_SURVEY: not event.pre_survey_id,
        Step.POST_SURVEY: not event.post_survey_id,
    }
    return [step for step in Step if not absent.get(step)]
