"""The check before an event opens. It advises; what must stop an event is refused where it happens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from botengine.readiness import untraded_claims
from markets.admission.known_outcomes import unconfirmed
from markets.admission.models import ApplicationState
from markets.models import Event, EventState, Question
from participants.consent import consenting
from participants.models import ParticipantKind
from participants.readiness import consent_problems

ITEMS_SHOWN = 5


@dataclass(frozen=True)
class Item:
    text: str
    url: str = ""
    note: str = ""


@dataclass(frozen=True)
class Finding:
    """`items` are what is wrong; with none, all is well."""

    if_well: str
    if_not: str
    items: Sequence[Item]
    url: str = ""

    @property
    def shown(self) -> Sequence[Item]:
        return self.items[:ITEMS_SHOWN]

    @property
    def rest(self) -> Sequence[Item]:
        return self.items[ITEMS_SHOWN:]


def _item(question: Question, note: str = "") -> Item:
    return Item(str(question), reverse("question", args=[question.study_id, question.pk]), note)


def check_before_opening(event: Event) -> list[Finding]:
    """Problems come first. A check with nothing to say when all is well is then left out."""
    findings = [*_consent(event), *_questions(event), *_bots(event)]
    return sorted((each for each in findings if each.items or each.if_well), key=lambda each: not each.items)


def _consent(event: Event) -> Iterator[Finding]:
    study = event.study
    yield Finding(
        _("The consent form is complete"),
        _("The consent form needs work"),
        [Item(problem) for problem in consent_problems(study)],
        reverse("edit_consent", args=[study.pk]),
    )
    if event.state == EventState.DRAFT:
        return
    seated = event.seats.filter(is_active=True).values("participant")
    coming = event.applications.exclude(state__in=[ApplicationState.DECLINED, ApplicationState.ADMITTED])
    people = study.participants.filter(
        Q(pk__in=seated) | Q(pk__in=coming.values("participant")),
        kind=ParticipantKind.PERSON,
        withdrawn_at=None,
    )
    unsigned = people.exclude(pk__in=consenting(study.pk)).order_by("number")
    yield Finding(
        _("No consent is unfinished"),
        _("Still to sign the current consent form"),
        [Item(str(participant)) for participant in unsigned],
        reverse("event_people", args=[study.pk, event.pk]),
    )


def _questions(event: Event) -> Iterator[Finding]:
    questions = event.questions
    if claims := [question for question in questions if question.is_claim]:
        missing = [_item(claim) for claim in claims if not claim.paper]
        yield Finding(_("Every claim has its paper"), _("No paper is attached"), missing)
    start = max(event.starts_at or timezone.now(), timezone.now())
    past = [_item(question) for question in questions if question.closes_at and question.closes_at <= start]
    yield Finding("", _("The question's own closing date comes before trading opens"), past)
    yield Finding(
        "",
        _("The outcome can be looked up; confirm that you will pay on it"),
        [_item(question) for question in unconfirmed(event)],
        reverse("event_known_outcomes", args=[event.study_id, event.pk]),
    )


def _bots(event: Event) -> Iterator[Finding]:
    if not event.bots_share:
        return
    untraded = untraded_claims(event)
    trained_on = [_item(each.question) for each in untraded if each.reason == "trained_on"]
    others = [_item(each.question, each.message) for each in untraded if each.reason != "trained_on"]
    yield Finding(
        _("The bots were trained on none of these papers"),
        _("The bots were trained on these papers, so they will stay out"),
        trained_on,
    )
    yield Finding(
        "" if trained_on else _("The bots will trade in every market"), _("The bots will not trade"), others
    )
