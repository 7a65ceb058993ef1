"""An event's questions as the items of its surveys."""

from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from markets.models import Event, Question, QuestionKind
from surveys.administering import Item

SUMMARY_LENGTH = 300


def survey_items(event: Event) -> list[Item]:
    return [
        _item(question, reverse("read_question", args=[event.slug, position]))
        for position, question in enumerate(event.questions)
    ]


def _item(question: Question, link: str) -> Item:
    return {
        "key": question.key,
        "title": str(question),
        "text": question.text if question.is_claim else Truncator(question.text).chars(SUMMARY_LENGTH),
        "link": link,
        "proposition": proposition(question),
        "kind": question.kind,
        "unit": question.unit,
    }


def proposition(question: Question) -> str:
    """What a survey's one probability is about. It ends the sentence "How likely is it that …"."""
    if question.kind == QuestionKind.NUMBER:
        count = question.outcome_count
        return _("the value will be %s") % question.range_label(count // 2, count - 1)
    if question.kind == QuestionKind.CATEGORY:
        return _("the answer will be “%s”") % question.categories[0]
    return _("this finding will replicate") if question.is_claim else _("the answer will be yes")
