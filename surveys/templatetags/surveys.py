from django import template
from django.db.models import Exists, OuterRef, QuerySet

from participants.models import Participant
from studies.models import User
from surveys.models import Administration, Response

register = template.Library()


@register.simple_tag
def surveys_waiting_for(user: User) -> QuerySet[Administration]:
    """The open stand-alone surveys of this person's studies that they have not finished."""
    mine = Participant.objects.filter(user=user, withdrawn_at=None)
    ended = Response.objects.filter(administration=OuterRef("pk"), participant__in=mine).exclude(
        finished_at=None
    )
    return Administration.objects.filter(
        ~Exists(ended), is_open=True, instrument__study__in=mine.values("study")
    )
