"""What a copy of an event, or a rehearsal, keeps of the forecaster. It spends nothing."""

from botengine.forecaster.models import Part
from botengine.forecaster.standing import standing_forecasts, wording_of
from markets.models import Event


def copy_part(source: Event, copy: Event) -> None:
    part = Part.objects.filter(event=source).first()
    if part is None:
        return
    part.pk, part.event = None, copy
    part.save()
    if copy.study_id == source.study_id:
        return
    questions, clones = source.questions, {question.key: question for question in copy.questions}
    standing = standing_forecasts(questions)
    for question in questions:
        if (forecast := standing.get(question.pk)) and (clone := clones.get(question.key)):
            forecast.refresh_from_db(fields=["working"])
            forecast.pk, forecast.study, forecast.question = None, copy.study, clone
            forecast.wording = wording_of(clone)
            forecast.save()


EVENT_COPIERS = [copy_part]
