"""The page that a participant answers."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from participants.models import Participant
from surveys.administering import Piped, answering, decline_rest, response_of, sitting_of
from surveys.models import Administration
from surveys.paging import Sitting
from surveys.presenting import ENTRY_PREFIX, present
from surveys.walking import fixed_page_count


def survey_step(
    request: HttpRequest,
    administration: Administration,
    participant: Participant,
    context: Mapping[str, object],
    piped: Piped | None = None,
    may_decline: bool = False,
) -> HttpResponse:
    """The next page of a survey within a journey. `context["shell"]` names the template that it sits in."""
    response = response_of(administration, participant)
    if may_decline and "decline" in request.POST:
        decline_rest(response)
        return redirect(request.path)
    if response.finished_at:
        return redirect(request.path)
    context = {**context, "may_decline": may_decline}
    if request.method != "POST" and (standing := sitting_of(response, piped)).walk.screen:
        return show_page(request, standing, context)
    with answering(response, piped) as sitting:
        reply = act_on_page(request, sitting)
    if reply:
        return reply
    assert sitting is not None
    return show_page(request, sitting, context)


def act_on_page(request: HttpRequest, sitting: Sitting | None) -> HttpResponse | None:
    """Do what the form asks. There is no reply if the page must be shown again."""
    is_draft = "draft" in request.POST
    if sitting is None or not sitting.is_on(request.POST.get("page", "")):
        # A second click, or a page left open while the survey went on elsewhere.
        return JsonResponse({"stale": True}) if is_draft else redirect(request.get_full_path())
    names = [name for name in request.POST if name.startswith(ENTRY_PREFIX)]
    sitting.enter({name.removeprefix(ENTRY_PREFIX): request.POST.getlist(name) for name in names})
    assert sitting.walk.screen is not None
    if is_draft:
        return JsonResponse({"shown": [asked.key() for asked in sitting.walk.screen.shown]})
    if "back" in request.POST:
        sitting.go_back()
    elif not sitting.advance(unseen=request.POST.getlist("unseen")):
        if not any(asked.errors for asked in sitting.walk.screen.shown):
            messages.info(request, _("Your answers brought up another question on this page."))
        return None
    return redirect(request.get_full_path())


def show_page(request: HttpRequest, sitting: Sitting, context: Mapping[str, object]) -> HttpResponse:
    return render(
        request, "surveys/page.html", {**context, **page_context(sitting, request.method == "POST")}
    )


def page_context(sitting: Sitting, show_errors: bool = False) -> dict[str, Any]:
    screen, known = sitting.walk.screen, sitting.walk.known
    assert screen is not None
    resolve = known.resolver(screen.place)
    questions = [
        present(asked, number, sitting.progress.entered, resolve, show_errors)
        for number, asked in enumerate(screen.questions)
        if asked.is_shown or screen.may_reveal(asked)
    ]
    return {
        "screen": screen,
        "item": known.item_at(screen.place),
        "questions": questions,
        "faults": [each for each in questions if each["has_errors"]],
        "page_number": len(sitting.progress.done) + 1,
        "page_count": fixed_page_count(sitting.survey, sitting.setting),
        "may_go_back": sitting.may_go_back,
    }
