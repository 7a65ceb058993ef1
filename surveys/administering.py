"""Giving an instrument to participants, page by page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from django.db import transaction
from django.utils import timezone

from participants.models import Participant
from surveys.models import Administration, Answer, Instrument, Response


class Item(TypedDict):
    """What a repeating page is about."""

    key: str
    title: str
    text: str
    link: str


@dataclass(frozen=True)
class Page:
    title: str
    questions: list[dict[str, Any]]
    item: Item | None


def administer(instrument: Instrument, name: str, items: list[Item]) -> Administration:
    return Administration.objects.create(instrument=instrument, name=name, items=items)


def pages_of(administration: Administration) -> list[Page]:
    return [
        Page(page.get("title", ""), page["questions"], item)
        for page in administration.instrument.definition["pages"]
        for item in (administration.items if page.get("repeats") else [None])
    ]


def response_of(administration: Administration, participant: Participant) -> Response:
    return Response.objects.get_or_create(administration=administration, participant=participant)[0]


def has_finished(administration_id: int, participant: Participant) -> bool:
    return participant.responses.filter(administration=administration_id, finished_at__isnull=False).exists()


@transaction.atomic
def save_page(response: Response, page_number: int, answers: Mapping[str, Any]) -> None:
    """Store one page's answers, unless that page is already stored."""
    pages = pages_of(response.administration)
    finished_at = timezone.now() if page_number + 1 == len(pages) else None
    unanswered = Response.objects.filter(pk=response.pk, pages_done=page_number, finished_at=None)
    if unanswered.update(pages_done=page_number + 1, finished_at=finished_at):
        item = pages[page_number].item
        Answer.objects.bulk_create(
            Answer(response=response, question=question, item=item["key"] if item else "", value=value)
            for question, value in answers.items()
            if value not in (None, "", [])
        )


def decline_rest(response: Response) -> None:
    Response.objects.filter(pk=response.pk, finished_at=None).update(finished_at=timezone.now())
