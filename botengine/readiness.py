"""Which of an event's questions the population will stay out of, and why."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from botengine.population.population import SHIPPED, Population
from botengine.population.trader import claim_features
from markets.models import Event, Question, QuestionKind


class Untraded(NamedTuple):
    question: Question
    reason: str
    """`trained_on`, `no_features`, `no_bot_would_trade` or `not_a_claim`."""
    message: str


def untraded_claims(event: Event) -> list[Untraded]:
    population = Population.from_json(SHIPPED.read_bytes(), "shipped")
    found = []
    for question in event.questions if event.bots_share else []:
        if question.kind != QuestionKind.CLAIM:
            found.append(Untraded(question, "not_a_claim", _("The bots trade only on claims from papers.")))
        elif population.was_trained_on(question.as_claim()):
            found.append(Untraded(question, "trained_on", _("The bots were trained on this paper.")))
        elif claim_features(population, question.as_claim()) is None:
            found.append(Untraded(question, "no_features", _("The bots know nothing about this claim.")))
    return found
