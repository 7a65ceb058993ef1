"""Writing and signing the consent form."""

from django.db import transaction
from django.db.models import Subquery
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from participants.models import Consent, ConsentForm, Identity, Participant
from studies.errors import Refused
from studies.models import Study, User
from studies.trail import record


def current_form(study: Study) -> ConsentForm | None:
    return study.consent_forms.order_by("-version").first()


def starting_text() -> str:
    return render_to_string("participants/starting_consent.md")


@transaction.atomic
def save_form(study: Study, text: str, by: User | None) -> ConsentForm:
    """Edit the current version, or start a new one if it has been signed."""
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    form = current_form(study)
    if form and form.text == text:
        return form
    if form is None or form.consents.exists():
        form = ConsentForm(study=study, version=form.version + 1 if form else 1)
    form.text = text
    form.save()
    record(study, by, "consent form saved", version=form.version)
    return form


def has_consented(participant: Participant) -> bool:
    latest = ConsentForm.objects.filter(study=participant.study_id).order_by("-version").values("pk")[:1]
    return participant.consents.filter(form=Subquery(latest)).exists()


@transaction.atomic
def sign(participant: Participant, text_read: str, name: str) -> None:
    """Record consent to the current form, provided that it still says what the person read."""
    Study.objects.select_for_update(no_key=True).get(pk=participant.study_id)
    form = current_form(participant.study)
    if form is None or form.text != text_read:
        raise Refused(_("The consent form has just changed. Please read it again."))
    Consent.objects.get_or_create(participant=participant, form=form)
    Identity.objects.filter(participant=participant).update(name=name)
