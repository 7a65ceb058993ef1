from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from participants.consent import current_form, fingerprint, sign, signed_copy
from participants.forms.editing import MAX_LENGTH, ConsentEditor
from participants.forms.signing import SignatureForm
from participants.mail import send_to
from participants.models import Consent, ConsentForm, OptIn, Participant
from participants.protocol import enrolment_obstacle, protocol_of
from participants.readiness import elements_in
from studies.access import current_user, signed_in, staff_with
from studies.models import Role, Study
from studies.tables.download import file_download


@staff_with(Role.MANAGER)
def edit_consent(request: HttpRequest, study: Study) -> HttpResponse:
    form = ConsentEditor(request.POST or None, study)
    if form.is_valid():
        saved = form.save(by=current_user(request))
        messages.success(request, _("Version %d of the consent form is in use.") % saved.version)
        return redirect(study)
    versions = list(study.consent_forms.annotate(signatures=Count("consents")).order_by("-version"))
    context = {
        "form": form,
        "versions": versions,
        "signatures": versions[0].signatures if versions else 0,
        "elements": elements_in(form["text"].value() or ""),
        "obstacle": enrolment_obstacle(study),
    }
    return render(request, "participants/edit_consent.html", context)


@staff_with(Role.MANAGER)
@require_POST
def consent_elements(request: HttpRequest, study: Study) -> HttpResponse:
    elements = elements_in(request.POST.get("text", "")[:MAX_LENGTH])
    return render(request, "participants/elements.html", {"elements": elements})


@staff_with(Role.MANAGER)
def consent_version(request: HttpRequest, study: Study, version: int) -> HttpResponse:
    form = get_object_or_404(ConsentForm, study=study, version=version)
    context = {"consent_form": form, "choices": [OptIn(each).label for each in form.opt_ins]}
    return render(request, "participants/consent_version.html", context)


def consent_step(request: HttpRequest, participant: Participant, context: dict[str, object]) -> HttpResponse:
    """The consent page of a journey. `context["shell"]` names the template that it sits in."""
    study = participant.study
    current = current_form(study)
    assert current is not None, "nobody can join a study without a consent form"
    if request.method == "POST" and request.POST.get("fingerprint") != fingerprint(current):
        messages.error(request, _("The consent form has just changed. Please read it again."))
        return redirect(request.path)
    form = SignatureForm(request.POST or None, participant, current)
    if form.is_valid():
        _sign(participant, form)
        return redirect(request.path)
    details = {
        "form": form,
        "participant": participant,
        "consent_form": current,
        "protocol": protocol_of(study),
        "obstacle": enrolment_obstacle(study),
        "is_amendment": participant.consents.exists(),
    }
    return render(request, "participants/consent.html", {**context, **details})


@transaction.atomic
def _sign(participant: Participant, form: SignatureForm) -> None:
    identity, values = participant.identity, form.cleaned_data
    consent = sign(
        participant, form.consent_form.text, values.get("name", identity.prolific_id), form.opt_ins
    )
    identity.time_zone = values["time_zone"]
    identity.payment_address = values.get("payment_address", "")
    identity.save(update_fields=["time_zone", "payment_address"])
    send_to(participant, _("Your consent form for “%s”") % participant.study.name, signed_copy(consent))


@signed_in
def signed_consent(request: HttpRequest, consent_id: int) -> HttpResponse:
    consent = get_object_or_404(Consent, pk=consent_id, participant__user=current_user(request))
    copy = signed_copy(consent)
    if "download" in request.GET:
        return file_download(copy, f"consent {consent.form.version}", "txt", "text/plain; charset=utf-8")
    return render(request, "participants/signed_consent.html", {"copy": copy, "consent": consent})
