"""What is left to do in a study, from its consent form to paying for its current event."""

from dataclasses import dataclass

from django.db.models import Count, Q
from django.urls import reverse
from django.utils.translation import gettext as _

from console.practice_copy import finished_rehearsals
from markets.models import Event, EventState, QuestionKind
from participants.consent import current_form
from participants.pay import still_to_be_paid
from participants.readiness import consent_problems
from studies.models import Study


@dataclass
class Task:
    label: str
    hint: str
    is_done: bool
    url: str
    """Empty while the task cannot be started."""
    is_optional: bool = False
    is_next: bool = False


def current_event(study: Study) -> Event | None:
    """The newest event that is not settled, or else the newest."""
    events = study.events.order_by("-pk")
    return events.exclude(state=EventState.SETTLED).first() or events.first()


def checklist(study: Study, event: Event | None, may_pay: bool = True) -> list[Task]:
    tasks = [*_for_study(study, event), *_for_event(study, event)]
    if not study.is_practice:
        tasks.append(_paying(study, event, may_pay))
    for index, task in enumerate(tasks):
        is_passed_over = task.is_optional and any(later.is_done for later in tasks[index + 1 :])
        if task.url and not task.is_done and not is_passed_over:
            task.is_next = True
            break
    return tasks


def _for_study(study: Study, event: Event | None) -> list[Task]:
    def page(name: str) -> str:
        return reverse(name, args=[study.pk])

    has_form = current_form(study) is not None
    problems = consent_problems(study) if has_form else []
    questions = study.questions.filter(markets__event=event) if event else study.questions.all()
    is_claim = Q(kind=QuestionKind.CLAIM)
    count = questions.aggregate(
        all=Count("pk", distinct=True),
        claims=Count("pk", distinct=True, filter=is_claim),
        papers=Count("pk", distinct=True, filter=is_claim & ~Q(paper="")),
    )
    tasks = [
        Task(
            _("Write the consent form"),
            " ".join(problems[:2])
            or _("Start from a template with what a review board looks for. You can rehearse without it."),
            has_form and not problems,
            page("edit_consent"),
            is_optional=has_form,
        ),
        Task(
            _("Add the questions"),
            _("Import a table of claims from papers, or write any question with a checkable answer."),
            count["all"] > 0,
            page("questions"),
        ),
    ]
    if count["claims"]:
        hint = _("Participants read them while they trade. Attached: %(papers)d of %(claims)d.") % count
        tasks.append(
            Task(_("Attach the papers"), hint, count["papers"] == count["claims"], page("questions"), True)
        )
    hint = _("Start from a preset: the pilot study, three arms, or a classroom.")
    url = event.get_absolute_url() if event else page("new_event") if count["all"] else ""
    return [*tasks, Task(_("Set up an event"), hint, event is not None, url)]


def _paying(study: Study, event: Event | None, may_pay: bool) -> Task:
    has_ended = event is not None and event.has_ended
    return Task(
        _("Pay the participants"),
        _(
            "The owner, or staff with the finance role, makes a batch for Prolific, PayPal or a finance office."
        ),
        has_ended and not still_to_be_paid(study),
        reverse("payments", args=[study.pk]) if has_ended and may_pay else "",
    )


def _for_event(study: Study, event: Event | None) -> list[Task]:
    state = EventState(event.state if event else EventState.DRAFT)
    is_published, has_ended = state != EventState.DRAFT, event is not None and event.has_ended

    def page(name: str, is_possible: bool = True) -> str:
        return reverse(name, args=[study.pk, event.pk]) if event and is_possible else ""

    return [
        Task(
            _("Rehearse it"),
            _("See each page as a participant will, and what the event might cost."),
            event is not None and finished_rehearsals(event).exists(),
            page("rehearse"),
            is_optional=True,
        ),
        Task(
            _("Open sign-ups"), _("The event's page checks that all is ready."), is_published, page("event")
        ),
        Task(
            _("Bring in the participants"),
            _("Send the link or personal invitations, and approve those who sign up."),
            event is not None and event.seats.exists(),
            page("event_people", is_published),
            is_optional=True,
        ),
        Task(
            _("Run the event"),
            _("Open trading, and follow it on the live console."),
            has_ended,
            page("live_console", is_published),
        ),
        Task(
            _("Record the outcomes and settle"),
            _("The fee is owed from the close. The rest waits for the drawn market's outcome."),
            state == EventState.SETTLED,
            page("event", has_ended),
        ),
    ]
