"""Outcomes that participants could look up, and the people who say that they knew one."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction

from markets.admission.models import Entrance, entrance_of
from markets.models import Event, Question
from studies.models import User
from studies.trail import record
from surveys.reading import knew_result


def unconfirmed(event: Event) -> list[Question]:
    """The questions with a public outcome on which staff have not agreed to pay."""
    if event.study.is_practice:
        return []
    public = list(
        Question.objects.filter(markets__event=event, outcome_is_public=True).distinct().order_by("pk")
    )
    confirmed = entrance_of(event).confirmed_public if public else []
    return [question for question in public if question.pk not in confirmed]


@transaction.atomic
def mark_public(event: Event, public_ids: Collection[int], is_confirmed: bool, by: User | None) -> None:
    """Say which of the event's outcomes are public, and whether it may pay on them all the same."""
    ids = [question.pk for question in event.questions]
    public = [each for each in ids if each in public_ids]
    Question.objects.filter(pk__in=ids).update(outcome_is_public=False)
    Question.objects.filter(pk__in=public).update(outcome_is_public=True)
    Entrance.objects.update_or_create(
        event=event, defaults={"confirmed_public": public if is_confirmed else []}
    )
    record(
        event.study, by, "public outcomes marked", event=event.pk, questions=public, confirmed=is_confirmed
    )


def who_knew(event: Event) -> dict[int, set[int]]:
    """By participant id: the ids of the questions whose result they said that they already knew."""
    ids = {question.key: question.pk for question in event.questions}
    knew = defaultdict(set)
    for survey in filter(None, (event.pre_survey, event.post_survey)):
        for participant_id, key in knew_result(survey):
            knew[participant_id].add(ids[key])
    return dict(knew)
