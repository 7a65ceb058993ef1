"""Which stored forecast stands for a question."""

from collections.abc import Iterable

from django.db.models import QuerySet

from botengine.forecaster.calling import digest
from botengine.forecaster.models import Forecast
from markets.models import Question, QuestionKind
from studies.models import Study


def forecastable(study: Study) -> QuerySet[Question]:
    return study.questions.filter(kind__in=[QuestionKind.CLAIM, QuestionKind.YES_NO]).order_by("pk")


def wording_of(question: Question) -> str:
    return digest([question.kind, question.title, question.text, question.details, question.facts])


def standing_forecasts(questions: Iterable[Question], with_failures: bool = False) -> dict[int, Forecast]:
    """By question id: the latest forecast with a probability that was made on the question as it now reads."""
    wordings = {question.pk: wording_of(question) for question in questions}
    standing: dict[int, Forecast] = {}
    for forecast in Forecast.objects.filter(question__in=wordings).defer("working").order_by("pk"):
        key = forecast.question_id or 0
        is_placeholder = with_failures and (key not in standing or standing[key].probability is None)
        if forecast.wording == wordings[key] and (forecast.probability is not None or is_placeholder):
            standing[key] = forecast
    return standing
