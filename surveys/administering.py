"""Giving an instrument to participants, and keeping their responses."""

import secrets
import time
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from participants.models import Participant
from surveys.cells import Item as Item
from surveys.knowledge import Setting
from surveys.models import Administration, Instrument, Response, ResponseState
from surveys.paging import Sitting
from surveys.reading import earlier_answers
from surveys.walking import Progress
from surveys.wording import plain

Piped = Mapping[str, Mapping[str, str]]
"""By item key, further values for the texts, such as `closing_price`."""


@transaction.atomic
def administer(instrument: Instrument, name: str, items: list[Item], **fields: Any) -> Administration:
    current = Instrument.objects.select_for_update(no_key=True).get(pk=instrument.pk)
    return instrument.administrations.create(
        name=name[:250], items=items, definition=current.definition, version=current.version, **fields
    )


def new_progress() -> Progress:
    return Progress(seed=secrets.randbits(52), opened_at=time.time())


def response_of(administration: Administration, participant: Participant) -> Response:
    """The person's response, which is started if need be."""
    mine = Response.objects.filter(administration=administration.pk, participant=participant)
    if response := mine.select_related("administration").first():
        return response
    with transaction.atomic():
        # The lock keeps an edit from changing the definition under the first response.
        current = Administration.objects.select_for_update(no_key=True).get(pk=administration.pk)
        response, is_new = current.responses.get_or_create(participant=participant)
        if is_new:
            with answering(response):
                pass
    return response


def has_finished(administration_id: int, participant: Participant) -> bool:
    return participant.responses.filter(administration=administration_id, finished_at__isnull=False).exists()


def sitting_of(response: Response, piped: Piped | None = None, tallies: "_Tallies | None" = None) -> Sitting:
    """Where an unfinished response stands. Nothing done to it is kept."""
    administration = response.administration
    progress = (
        Progress(**response.progress, answers=response.answers) if response.progress else new_progress()
    )
    setting = Setting(administration.items, piped or {}, lambda: earlier_answers(response))
    return Sitting(administration.survey, setting, progress, tallies)


@contextmanager
def answering(response: Response, piped: Piped | None = None) -> Iterator[Sitting | None]:
    """Lock the response, and keep what is done to its sitting. It is None if the response has ended."""
    with transaction.atomic():
        locked = Response.objects.select_for_update(no_key=True)
        response.refresh_from_db(fields=["state", "finished_at", "answers", "progress"], from_queryset=locked)
        if response.finished_at:
            yield None
            return
        tallies = _Tallies(response.administration_id)
        sitting = sitting_of(response, piped, tallies)
        yield sitting
        walk = sitting.walk
        response.answers, response.orders = walk.answers, walk.orders
        response.fields = {name: plain(value) for name, value in walk.known.fields.items()}
        response.pages_done, response.failed_checks = len(sitting.progress.done), walk.failed_checks
        if walk.screen:
            response.passed_over = sorted(walk.passed_over)
            response.progress = {
                name: value for name, value in vars(sitting.progress).items() if name != "answers"
            }
        else:
            response.passed_over, response.progress = [], {}
            response.state, response.finished_at = ResponseState.FINISHED, timezone.now()
        response.save()
        tallies.save()


class _Tallies:
    """An administration's counts for even randomisers, locked only if one of them is reached."""

    def __init__(self, administration_id: int) -> None:
        self._row = Administration.objects.filter(pk=administration_id)
        self._counts: dict[str, dict[str, int]] | None = None

    def __call__(self, key: str) -> MutableMapping[str, int]:
        if self._counts is None:
            self._counts = self._row.select_for_update(no_key=True).values_list("tallies", flat=True).get()
        return self._counts.setdefault(key, {})

    def save(self) -> None:
        if self._counts is not None:
            self._row.update(tallies=self._counts)


def decline_rest(response: Response) -> None:
    """End a response early. Its finished pages count; what was typed on any other is dropped."""
    Response.objects.filter(pk=response.pk, finished_at=None).update(
        state=ResponseState.DECLINED, finished_at=timezone.now(), progress={}
    )
