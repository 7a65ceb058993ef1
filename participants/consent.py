"""Writing and signing the consent form, and the opt-ins that go with it."""

import json
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet, Subquery
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from participants.enrolment import require_taking_part
from participants.mail import time_for
from participants.models import (
    Consent,
    ConsentForm,
    Identity,
    OptIn,
    Participant,
    ParticipantKind,
    Permission,
    Signature,
)
from participants.protocol import protocol_of, require_approval
from participants.screening import Check
from studies.errors import Refused
from studies.models import Study, User
from studies.staffing import lock_study
from studies.tokens import hash_token
from studies.trail import record


def current_form(study: Study) -> ConsentForm | None:
    return study.consent_forms.order_by("-version").first()


def starting_text() -> str:
    return render_to_string("participants/starting_consent.md")


def fingerprint(form: ConsentForm) -> str:
    """Of all that a signer is shown."""
    return hash_token(json.dumps([form.text, form.opt_ins, form.comprehension], sort_keys=True))


@transaction.atomic
def save_form(
    study: Study,
    text: str,
    by: User | None,
    opt_ins: Collection[str] = tuple(OptIn),
    comprehension: Sequence[Check] = (),
) -> ConsentForm:
    """Edit the current version, or start a new one if it has been signed."""
    lock_study(study)
    offered = [each for each in OptIn.values if each in opt_ins]
    form = ConsentForm(study=study, version=1, text=text, opt_ins=offered, comprehension=list(comprehension))
    if current := current_form(study):
        if fingerprint(current) == fingerprint(form):
            return current
        if current.consents.exists():
            form.version = current.version + 1
        else:
            form.pk, form.version = current.pk, current.version
    form.save()
    record(study, by, "consent form saved", version=form.version)
    return form


def _latest_form(study_id: int) -> Subquery:
    return Subquery(ConsentForm.objects.filter(study=study_id).order_by("-version").values("pk")[:1])


def has_consented(participant: Participant) -> bool:
    return participant.consents.filter(form=_latest_form(participant.study_id)).exists()


def consenting(study_id: int) -> QuerySet[Participant]:
    """Those who have signed the current version."""
    return Participant.objects.filter(consents__form=_latest_form(study_id))


@transaction.atomic
def sign(participant: Participant, text_read: str, name: str, opt_ins: Collection[str] = ()) -> Consent:
    """Record consent to the current form, provided that it still says what the person read."""
    study = participant.study
    lock_study(study)
    require_approval(study)
    require_taking_part(participant)
    form = current_form(study)
    if form is None or form.text != text_read:
        raise Refused(_("The consent form has just changed. Please read it again."))
    chosen = [each for each in form.opt_ins if each in opt_ins]
    protocol = protocol_of(study)
    terms = {"opt_ins": chosen, "protocol_number": protocol.number, "minimum_age": protocol.minimum_age}
    consent, is_new = Consent.objects.get_or_create(participant=participant, form=form, defaults=terms)
    if is_new:
        Signature.objects.create(consent=consent, name=name)
        Identity.objects.filter(participant=participant).update(name=name)
        set_opt_ins(participant, chosen)
    return consent


def signed_copy(consent: Consent) -> str:
    """What the signer keeps, as Markdown."""
    choices = [(OptIn(each).label, each in consent.opt_ins) for each in consent.form.opt_ins]
    signed = time_for(consent.participant.identity, consent.form.study, consent.signed_at)
    context = {"consent": consent, "choices": choices, "signed": signed}
    return render_to_string("participants/signed_copy.md", context)


@transaction.atomic
def set_opt_ins(participant: Participant, opt_ins: Collection[str]) -> None:
    participant.permissions.exclude(opt_in__in=opt_ins).delete()
    Permission.objects.bulk_create(
        (Permission(participant=participant, opt_in=each) for each in opt_ins), ignore_conflicts=True
    )


def opted_in(study: Study, opt_in: OptIn) -> QuerySet[Participant]:
    """Those who allow this now. A script or a bot has no privacy to give up, but cannot be contacted."""
    allows = Q(pk__in=Permission.objects.filter(opt_in=opt_in).values("participant"))
    if opt_in != OptIn.INTERVIEW:
        allows |= ~Q(kind=ParticipantKind.PERSON)
    return study.participants.filter(allows)
