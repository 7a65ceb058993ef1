"""Staff pages about who takes part. Each one that shows a name is noted in the audit trail."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from participants.accounts import reissue_link, revoke_access
from participants.consent import consenting
from participants.forms.paying import AdjustmentForm, PaymentAddressForm
from participants.forms.signing import WithdrawalForm
from participants.mail import mail_is_configured, retry_failed, send_to
from participants.models import Consent, Identity, Letter, Participant, ParticipantKind
from participants.pay import adjust, balance_of, correct_payment_address
from participants.repeats import repeated_addresses
from participants.withdrawal import withdraw
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.trail import record_look

PAGE_SIZE = 100


def _person(study: Study, number: int) -> Participant:
    return get_object_or_404(study.participants, number=number, kind=ParticipantKind.PERSON)


@staff_with(Role.MANAGER)
def participants(request: HttpRequest, study: Study) -> HttpResponse:
    people = study.participants.filter(kind=ParticipantKind.PERSON).select_related("identity")
    if text := request.GET.get("q", "").replace("\0", "").strip():
        fields = ("name", "email", "payment_address", "prolific_id")
        matches = {f"identity__{field}__icontains": text for field in fields}
        people = people.filter(Q(_connector=Q.OR, number__iexact=text, **matches))
    people = people.annotate(
        has_signed=Exists(Consent.objects.filter(participant=OuterRef("pk"))),
        is_current=Exists(consenting(study.pk).filter(pk=OuterRef("pk"))),
    )
    page = Paginator(people.order_by("number"), PAGE_SIZE).get_page(request.GET.get("page"))
    if page.paginator.count:
        record_look(study, current_user(request), "participants")
    unsent = Letter.objects.filter(participant__study=study, sent_at=None)
    context = {
        "page": page,
        "repeats": repeated_addresses(study),
        "has_mail": mail_is_configured(),
        "failed_mail": unsent.exclude(error="").count(),
    }
    return render(request, "participants/participants.html", context)


@staff_with(Role.MANAGER)
@require_POST
def retry_mail(request: HttpRequest, study: Study) -> HttpResponse:
    if not mail_is_configured():
        raise Refused(_("No mail server is set up, so nothing can be sent."))
    messages.success(request, _("Messages queued again: %d.") % retry_failed(study))
    return redirect("participants", study.pk)


@staff_with(Role.MANAGER, Role.FINANCE)
def participant(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    person, user = _person(study, number), current_user(request)
    identity = Identity.objects.filter(participant=person).first()
    posted = {request.POST.get("do"): request.POST}
    adjustment = AdjustmentForm(posted.get("adjust"), study.currency)
    address = PaymentAddressForm(
        posted.get("address"), initial={"payment_address": identity and identity.pay_to}
    )
    if adjustment.is_valid():
        adjust(person, by=user, **adjustment.cleaned_data)
    elif identity and address.is_valid():
        correct_payment_address(identity, address.cleaned_data["payment_address"], user)
    else:
        record_look(study, user, "participant", participant=number)
        context = {
            "participant": person,
            "identity": identity,
            "is_repeat": person.pk in repeated_addresses(study),
            "lines": person.pay_lines.select_related("reason", "batched__payment__batch").order_by("pk"),
            "balance": balance_of(person),
            "consents": person.consents.select_related("form", "signature").order_by("pk"),
            "letters": person.letters.order_by("-pk")[:20],
            "adjustment": adjustment,
            "address": address,
            "withdrawal": WithdrawalForm(None),
        }
        return render(request, "participants/participant.html", context)
    messages.success(request, _("Saved."))
    return redirect(request.path)


@staff_with(Role.MANAGER)
@require_POST
def new_link(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    person = _person(study, number)
    link = reissue_link(person, current_user(request))
    body = _("Here is your new personal link. Any earlier one no longer works. Keep it to yourself.")
    is_queued = send_to(person, _("Your link for “%s”") % study.name, f"{body}\n\n{link}\n")
    context = {"participant": person, "link": link, "is_queued": is_queued}
    return render(request, "participants/new_link.html", context)


@staff_with(Role.MANAGER)
@require_POST
def revoke(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    revoke_access(_person(study, number), current_user(request))
    messages.success(request, _("They are signed out, and cannot come back until you make a new link."))
    return redirect("participant", study.pk, number)


@staff_with(Role.MANAGER)
@require_POST
def withdraw_for(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    person, form = _person(study, number), WithdrawalForm(request.POST)
    if not form.is_valid():
        raise Refused(_("Choose whether to keep or erase their data."))
    withdraw(person, form.erases, by=current_user(request))
    messages.success(request, _("%s has withdrawn.") % person)
    return redirect("participant", study.pk, number)
