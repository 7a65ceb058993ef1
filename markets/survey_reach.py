"""Who an event's surveys are for; see surveys.sending.Reach."""

from django.db.models import Q
from django.urls import reverse

from markets.models import Event
from participants.models import Participant, ParticipantKind
from surveys.models import Administration
from surveys.sending import Reach


def reach_of_event(administration: Administration) -> Reach | None:
    event = Event.objects.filter(Q(pre_survey=administration) | Q(post_survey=administration)).first()
    if event is None:
        return None
    is_after = event.post_survey_id == administration.pk
    # Whoever has reached the lobby has seen prices, and is no longer asked what they believed before.
    seats = event.seats.filter(is_active=True, arrived_at__isnull=not is_after)
    return Reach(
        people=Participant.objects.filter(pk__in=seats.values("participant"), kind=ParticipantKind.PERSON),
        path=event.join_url,
        is_open=event.has_ended == is_after,
        partner_id=event.pre_survey_id if is_after else event.post_survey_id,
        scores_url=reverse("event_results", args=[event.study_id, event.pk]),
    )


REACHES = [reach_of_event]
