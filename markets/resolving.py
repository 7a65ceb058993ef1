"""Recording outcomes, and the one rule for when a participant may see them."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.closing import close_markets
from markets.engine.draw import ticket
from markets.locks import lock_event
from markets.models import Event, EventState, Market, Question, QuestionKind, Resolution
from markets.models.events import ENDED
from studies.errors import Refused
from studies.models import Study, User
from studies.trail import record, record_each

UNDER_WAY = (EventState.SCHEDULED, EventState.OPEN, EventState.PAUSED)


def revealed(questions: Iterable[Question]) -> dict[int, Resolution]:
    """By question id: resolutions whose time has come, and on which no event is still to close."""
    still_to_close = Market.objects.filter(question=OuterRef("question")).exclude(event__state__in=ENDED)
    resolutions = Resolution.objects.filter(
        ~Exists(still_to_close), question__in=list(questions), reveal_at__lte=timezone.now()
    )
    return {resolution.question_id: resolution for resolution in resolutions.select_related("question")}


def ranking(event: Event) -> list[Question]:
    """The event's questions in the order drawn. It gives the draw away, so show it only after the close."""
    return sorted(event.questions, key=lambda question: ticket(event.draw_secret, question.key))


@transaction.atomic
def resolve(
    question: Question,
    outcome: int | None,
    by: User | None,
    reveal_at: datetime | None = None,
    value: float | None = None,
    keeps_trading: bool | None = None,
) -> None:
    """Set or correct a question's outcome; None annuls it. A number's `value` picks its own outcome.

    Its markets close first, unless it `keeps_trading` because only the researchers know. By default a claim
    does: a replication's result is usually held back until after the event.
    """
    if value is not None:
        if question.kind != QuestionKind.NUMBER or not math.isfinite(value):
            raise Refused(_("That is not one of this question's outcomes."))
        outcome = question.bins.index_of(value)
    if outcome is not None and not 0 <= outcome < question.outcome_count:
        raise Refused(_("That is not one of this question's outcomes."))
    events = list(Event.objects.filter(markets__question=question).distinct().order_by("pk"))
    for event in events:
        lock_event(event)
    old = Resolution.objects.filter(question=question).first()
    is_news = old is None or (old.outcome, old.value) != (outcome, value)
    if keeps_trading is False or (keeps_trading is None and is_news and not question.is_claim):
        for event in events:
            if event.state in UNDER_WAY:
                close_markets(event, question, by)
    if not is_news and reveal_at is None:
        return
    if old and any(_decided_pay(question, event) for event in events):
        raise Refused(_('People have been paid on the outcome of "%s", so it cannot change.') % question)
    reveal_at = reveal_at or (old.reveal_at if old else timezone.now())
    Resolution.objects.update_or_create(
        question=question, defaults={"outcome": outcome, "value": value, "reveal_at": reveal_at}
    )
    record(question.study, by, _action(outcome), id=question.pk)


def resolve_unused(study: Study, resolutions: Sequence[Resolution], by: User | None) -> None:
    """As `resolve`, for many questions that are in no event."""
    Resolution.objects.bulk_create(
        resolutions, update_conflicts=True, unique_fields=["question"], update_fields=["outcome", "value"]
    )
    record_each(study, by, ((_action(each.outcome), {"id": each.question_id}) for each in resolutions))


def _action(outcome: int | None) -> str:
    return "question annulled" if outcome is None else "question resolved"


def _decided_pay(question: Question, event: Event) -> bool:
    if event.state != EventState.SETTLED:
        return False
    order = ranking(event)
    return event.paying_question is None or order.index(question) <= order.index(event.paying_question)
