"""A study for a demonstration or a rehearsal: the real machinery, with scripted people and no real money."""

from collections.abc import Sequence

from django.db import transaction

from console.pacing import in_slices
from markets.claims import Claim
from markets.lifecycle import publish_event, save_draft
from markets.models import Event, Question
from markets.resolving import resolve
from markets.seating import arrive, join_event
from participants.consent import save_form
from participants.enrolment import enrol
from participants.models import ParticipantKind
from studies.models import Study, User

CONSENT = """\
## This is practice

In a real study, the consent form that your review board approved appears here.

- You will answer a short survey, trade for a while, answer another, and see what you would have been paid.
- The other traders are **scripted**, and trained bots trade too.
- No real money is paid, and what you enter stays on the computer that runs this site.
"""


@transaction.atomic
def add_claims(
    study: Study, claims: Sequence[tuple[Claim, int]], by: User | None, are_public: bool = False
) -> list[Question]:
    """Add claims with their outcomes."""
    questions = []
    for claim, outcome in claims:
        question = Question(study=study, outcome_is_public=are_public)
        question.set_claim(claim)
        question.save()
        resolve(question, outcome, by)
        questions.append(question)
    return questions


@transaction.atomic
def stage_event(event: Event, claims: Sequence[tuple[Claim, int]], secret: str = "") -> Event:
    """Publish an event of a practice study, on claims with these outcomes."""
    save_form(event.study, CONSENT, by=None)
    questions = add_claims(event.study, claims, by=None)
    publish_event(save_draft(event, questions, by=None), by=None, rehearsal_secret=secret)
    return event


def seat_scripted_people(event: Event, count: int, least_rest: float = 0) -> None:
    def seat_one(_: int) -> None:
        arrive(join_event(event, enrol(event.study, None, ParticipantKind.SCRIPTED)))

    in_slices(range(count), seat_one, least_rest)
