"""A study's surveys: making, importing, copying and sending them."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.tables.download import file_download
from studies.trail import record
from surveys.definition import Block, Page, Survey
from surveys.forms import CopyForm, ImportForm, NameForm, SendForm, SettingsForm
from surveys.importing.files import read_survey, survey_as_json
from surveys.instruments import copy_instrument, create_instrument, delete_instrument, editing
from surveys.models import Administration, Instrument, ResponseState
from surveys.ready_made import pilot_surveys
from surveys.sending import send_alone
from surveys.views.access import READERS, instrument_staff_with


@staff_with(*READERS)
def index(request: HttpRequest, study: Study) -> HttpResponse:
    instruments = list(study.instruments.defer("definition", "import_report").order_by("pk"))
    uses = Administration.objects.filter(instrument__study=study).values(
        "pk", "name", "version", "slug", "is_open", "instrument__name"
    )
    finished = Count("responses", filter=Q(responses__state=ResponseState.FINISHED))
    context = {
        "instruments": instruments,
        "uses": uses.annotate(begun=Count("responses"), finished=finished).order_by("-pk"),
        "lacks_ready_made": sum(bool(each.ready_made) for each in instruments) < 2,
    }
    return render(request, "surveys/index.html", context)


def _form_page(request: HttpRequest, title: str, submit: str, **context: object) -> HttpResponse:
    return render(request, "surveys/form.html", {"title": title, "submit": submit, **context})


@staff_with(Role.MANAGER)
def new(request: HttpRequest, study: Study) -> HttpResponse:
    form = NameForm(request.POST or None)
    if form.is_valid():
        survey = Survey(flow=[Block(type="block", id="block1", title=_("First block"), pages=[Page()])])
        return redirect(create_instrument(study, form.cleaned_data["name"], survey, current_user(request)))
    return _form_page(request, _("New survey"), _("Start building"), form=form)


@staff_with(Role.MANAGER)
@require_POST
def add_ready_made(request: HttpRequest, study: Study) -> HttpResponse:
    pilot_surveys(study)
    return redirect("surveys", study.pk)


@staff_with(Role.MANAGER)
def import_file(request: HttpRequest, study: Study) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            imported = read_survey(file, file.name)
        except Refused as refusal:
            form.add_error("file", str(refusal))
        else:
            instrument = create_instrument(
                study, imported.name, imported.survey, current_user(request), imported.skipped
            )
            return redirect("instrument_report", study.pk, instrument.pk)
    lead = _("You will see a list of all that could not be carried over, and why.")
    return _form_page(request, _("Import a survey"), _("Import"), form=form, lead=lead)


@instrument_staff_with(*READERS)
def import_report(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    names = {each.id: each.name for each in instrument.survey.questions if each.name}
    reasons: dict[str, list[str]] = {}
    for entry in instrument.import_report:
        part = entry["id"]
        reasons.setdefault(entry["reason"], []).append(f"{names[part]} ({part})" if part in names else part)
    return render(
        request, "surveys/report.html", {"instrument": instrument, "reasons": list(reasons.items())}
    )


@instrument_staff_with(Role.MANAGER)
def settings(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    initial = {"name": instrument.name, "allows_back": instrument.survey.allows_back}
    form = SettingsForm(request.POST or None, initial=initial)
    if form.is_valid():
        with transaction.atomic(), editing(instrument, current_user(request)) as survey:
            survey.allows_back = form.cleaned_data["allows_back"]
            Instrument.objects.filter(pk=instrument.pk).update(name=form.cleaned_data["name"])
        return redirect(instrument)
    return _form_page(request, _("Settings"), _("Save"), form=form, instrument=instrument, may_delete=True)


@instrument_staff_with(*READERS)
def download(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    """The current version, or with `?version=` one that was used."""
    source: Instrument | Administration = instrument
    version = request.GET.get("version", "")
    if version.isdecimal() and len(version) < 9:
        source = get_object_or_404(instrument.administrations.filter(version=version).order_by("pk")[:1])
    record(instrument.study, current_user(request), "exported", what="instrument")
    content = survey_as_json(instrument.name, source.survey)
    return file_download(content, f"{instrument.name} v{source.version}", "json", "application/json")


@instrument_staff_with(Role.MANAGER)
def copy(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    form = CopyForm(request.POST or None, instrument.study, current_user(request))
    if form.is_valid():
        made = copy_instrument(instrument, form.cleaned_data["study"], current_user(request))
        messages.success(request, _("This is the copy."))
        return redirect(made)
    lead = _("The questions are copied, and no answers.")
    return _form_page(request, _("Copy this survey"), _("Copy"), form=form, instrument=instrument, lead=lead)


@instrument_staff_with(Role.MANAGER)
@require_POST
def delete(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    delete_instrument(instrument, current_user(request))
    return redirect("surveys", instrument.study_id)


@instrument_staff_with(Role.MANAGER)
def send(request: HttpRequest, instrument: Instrument) -> HttpResponse:
    form = SendForm(request.POST or None, instrument)
    if form.is_valid():
        data = form.cleaned_data
        items = data["papers_of"].items if data.get("papers_of") else []
        sent = send_alone(instrument, data["name"], data["audience"], items, current_user(request))
        return redirect("survey_people", instrument.study_id, sent.pk)
    lead = _(
        "This gives the survey a link of its own. To use it in an event instead, choose it in the event's settings."
    )
    return _form_page(
        request,
        _("Send this survey by itself"),
        _("Make the link"),
        form=form,
        instrument=instrument,
        lead=lead,
    )
