"""Which of an event's questions the population will stay out of, and why."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from botengine.claim_features import dossiers_of
from botengine.library import bots_of, population_at
from botengine.population.population import Abstention, trades_at_opening
from markets.engine.lmsr import Book
from markets.engine.sizing import Sizing
from markets.lifecycle import sizing_for
from markets.models import Event, Question

NOT_A_CLAIM = "not_a_claim"
_MESSAGES = {
    NOT_A_CLAIM: _("The trained bots trade only on claims from papers."),
    Abstention.TRAINED_ON: _("The bots were trained on this paper, so they know how it came out."),
    Abstention.NO_FEATURES: _("The bots know nothing about this claim. Give it a p-value or a sample size."),
    Abstention.NO_BOT_WOULD_TRADE: _(
        "No bot would buy at the opening price. People's trades may draw some in."
    ),
}


class Untraded(NamedTuple):
    question: Question
    reason: str
    """`trained_on`, `no_features`, `no_bot_would_trade` or `not_a_claim`."""
    message: str


def expected_sizing(event: Event) -> Sizing:
    """As fixed at opening; before that, for the people who have signed up so far."""
    if event.opened_at:
        return Sizing(event.liquidity, event.bots_cash_micros, event.bot_rate)
    return sizing_for(event, event.seats.filter(is_active=True).count())


def untraded_claims(event: Event) -> list[Untraded]:
    """Empty for an event without bots."""
    if not event.bots_share:
        return []
    population, sizing, questions = (
        population_at(bots_of(event).stored_id),
        expected_sizing(event),
        event.questions,
    )
    reasons: dict[int, str] = {question.pk: NOT_A_CLAIM for question in questions if not question.is_claim}
    for dossier in dossiers_of(questions):
        spec = population.spec_for(dossier.claim_for(population), sizing, event.share_micros, seed=0)
        book = Book([0, 0], sizing.liquidity, event.share_micros, dossier.question.prior)
        if isinstance(spec, Abstention):
            reasons[dossier.question.pk] = spec
        elif not trades_at_opening(spec, book):
            reasons[dossier.question.pk] = Abstention.NO_BOT_WOULD_TRADE
    return [
        Untraded(question, str(reasons[question.pk]), str(_MESSAGES[reasons[question.pk]]))
        for question in questions
        if question.pk in reasons
    ]
