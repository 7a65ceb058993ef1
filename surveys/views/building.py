"""The builder."""

import json
import secrets
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from studies.access import current_user
from studies.errors import Refused
from studies.models import Role
from studies.tokens import hash_token
from surveys.administering import new_progress
from surveys.building import arranging
from surveys.building.forms import BlockForm, FieldForm, GroupForm, PartForm
from surveys.building.outline import outline_of
from surveys.building.previewing import question_preview, sample_setting
from surveys.building.question_form import QuestionForm
from surveys.cells import cells_of
from surveys.checking import warnings_about
from surveys.definition import Block, Group, Question, SetField
from surveys.describing import KIND_NAMES, OP_NAMES, node_title
from surveys.instruments import editing, is_answered
from surveys.models import Instrument
from surveys.paging import Sitting
from surveys.scripting import play_page
from surveys.views.access import READERS, instrument_staff_with
from surveys.views.answering import act_on_page, show_page
from surveys.walking import Progress

FORMS: dict[type, type[PartForm]] = {
    Question: QuestionForm,
    Block: BlockForm,
    Group: GroupForm,
    SetField: FieldForm,
}
ACTIONS: dict[str, Any] = {
    "up": lambda survey, part: arranging.move(survey, part, -1),
    "down": lambda survey, part: arranging.move(survey, part, 1),
    "remove": arranging.remove,
    "duplicate": arranging.duplicate,
    "add_page": arranging.add_page,
    "join_page": arranging.join_page,
}


@instrument_staff_with(*READERS)
def outline(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    context = {
        "instrument": instrument,
        "flow": outline_of(instrument.survey),
        "warnings": warnings_about(instrument.survey),
        "is_answered": is_answered(instrument),
        "kinds": KIND_NAMES.items(),
        "run": secrets.token_hex(4),
    }
    return render(request, "surveys/building/outline.html", context)


def _back_to(request: HttpRequest, instrument: Instrument, version: int, part_id: str) -> HttpResponse:
    if instrument.version != version:
        messages.info(
            request,
            _("This is now version %d. Surveys that people have begun keep their own.") % instrument.version,
        )
    return redirect(f"{instrument.get_absolute_url()}#part-{part_id.partition('.')[0]}")


@instrument_staff_with(Role.MANAGER)
@require_POST
def arrange(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    action = next((name for name in ACTIONS if name in request.POST), None)
    if action is None:
        raise Refused(_("Choose what to do."))
    version = instrument.version
    with editing(instrument, current_user(request)) as survey:
        ACTIONS[action](survey, request.POST[action])
    return _back_to(request, instrument, version, request.POST[action])


@instrument_staff_with(Role.MANAGER)
def add_part(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    part = arranging.blank(instrument.survey, request.GET.get("kind", "block"))
    return _edit(request, instrument, part, request.GET.get("where", ""), is_new=True)


@instrument_staff_with(Role.MANAGER)
def edit_part(request: HttpRequest, instrument: Instrument, part_id: str) -> HttpResponse:
    try:
        where, parts, position = arranging.locate(instrument.survey, part_id)
    except Refused as refusal:
        raise Http404 from refusal
    return _edit(request, instrument, parts[position], where, is_new=False)


def _edit(
    request: HttpRequest, instrument: Instrument, part: arranging.Part, where: str, is_new: bool
) -> HttpResponse:
    form = FORMS.get(type(part), PartForm)(request.POST or None, instrument.survey, part, where, is_new)
    if "preview" in request.POST:
        return render(request, "surveys/building/preview.html", _preview(form))
    if form.is_valid():
        version = instrument.version
        try:
            with editing(instrument, current_user(request)) as survey:
                saved = form.apply_to(survey)
            return _back_to(request, instrument, version, saved.id)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    is_question = isinstance(part, Question)
    title = KIND_NAMES[part.type] if isinstance(part, Question) else node_title(part, instrument.survey)
    if request.GET.get("kind") == "branch":
        title = _("Branch")
    context = {"instrument": instrument, "form": form, "title": title, "ops": OP_NAMES.items()}
    return render(request, f"surveys/building/{'question' if is_question else 'part'}.html", context)


def _preview(form: PartForm) -> dict[str, Any]:
    if "text" in form.fields:
        form.fields["text"].required = False
    if not form.is_valid():
        return {
            "fault": " ".join(
                f"{field.label}: {' '.join(map(str, field.errors))}" for field in form if field.errors
            )
        }
    try:
        survey, part = form.trial()
    except Refused as refusal:
        return {"fault": str(refusal)}
    return question_preview(survey, part) if isinstance(part, Question) else {}


@instrument_staff_with(*READERS)
def try_out(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    """The whole survey, logic and all. The place in it is kept in the session, until the next run or edit."""
    run = hash_token(json.dumps([instrument.definition, request.GET.get("run")], sort_keys=True))
    name = f"survey_trial_{instrument.pk}"
    kept = request.session.get(name, {})
    progress = Progress(**kept["progress"]) if kept.get("run") == run else new_progress()
    sitting = Sitting(instrument.survey, sample_setting(), progress)
    reply: HttpResponse | None = None
    if "fill" in request.POST and sitting.is_on(request.POST.get("page", "")):
        play_page(sitting, {})
        reply = redirect(request.get_full_path())
    elif request.method == "POST":
        reply = act_on_page(request, sitting)
    request.session[name] = {"run": run, "progress": asdict(progress)}
    context = {"shell": "surveys/building/trial_shell.html", "is_trial": True, "run": secrets.token_hex(4)}
    if reply or sitting.walk.screen:
        return reply or show_page(request, sitting, context)
    answers = sitting.walk.answers
    cells = [
        cell
        for cell in cells_of(instrument.survey, sitting.setting.items)
        if answers.get(cell.key) is not None
    ]
    given = [(cell, cell.readable(answers[cell.key])) for cell in cells]
    return render(
        request, "surveys/building/trial_end.html", {**context, "given": given, "walk": sitting.walk}
    )
