from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from participants.consent import current_form, save_form, sign, starting_text
from participants.forms import ConsentTextForm, SignatureForm
from participants.models import Consent, Participant
from studies.access import current_user, signed_in, staff_with
from studies.models import Role, Study
from studies.tokens import hash_token


@staff_with(Role.MANAGER)
def edit_consent(request: HttpRequest, study: Study) -> HttpResponse:
    current = current_form(study)
    form = ConsentTextForm(
        request.POST or None, initial={"text": current.text if current else starting_text()}
    )
    if form.is_valid():
        saved = save_form(study, form.cleaned_data["text"], by=current_user(request))
        messages.success(request, _("Version %d of the consent form is in use.") % saved.version)
        return redirect(study)
    signatures = current.consents.count() if current else 0
    return render(request, "participants/edit_consent.html", {"form": form, "signatures": signatures})


def consent_step(request: HttpRequest, participant: Participant, context: dict[str, object]) -> HttpResponse:
    """The consent page of a journey. `context["shell"]` names the template that it sits in."""
    current = current_form(participant.study)
    assert current is not None, "nobody can join a study without a consent form"
    form = SignatureForm(request.POST or None, initial={"text_hash": hash_token(current.text)})
    if form.is_valid():
        unchanged = form.cleaned_data["text_hash"] == hash_token(current.text)
        sign(participant, current.text if unchanged else "", form.cleaned_data["name"])
        return redirect(request.path)
    return render(request, "participants/consent.html", {**context, "form": form, "consent_form": current})


@signed_in
def signed_consent(request: HttpRequest, consent_id: int) -> HttpResponse:
    consent = get_object_or_404(Consent, pk=consent_id, participant__user=current_user(request))
    return render(request, "participants/signed_consent.html", {"consent": consent})
