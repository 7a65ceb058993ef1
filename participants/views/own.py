"""A participant's own data: seeing it, changing choices, taking it away, and withdrawing."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from participants.consent import set_opt_ins
from participants.forms.signing import ChoicesForm, WithdrawalForm
from participants.models import Identity, OptIn, Participant, Route
from participants.pay import balance_of, still_to_be_paid
from participants.personal_data import personal_archive
from participants.protocol import protocol_of
from participants.receipts import receipt, with_items
from participants.withdrawal import withdraw
from studies.access import View, current_user, with_rule
from studies.models import User
from studies.tables.download import file_download
from studies.trail import record


def own_data(view: Callable[..., HttpResponseBase]) -> View:
    """For one participant alone. The view is given them in place of `participant_id`."""

    @wraps(view)
    def guarded(request: HttpRequest, participant_id: int, **kwargs: Any) -> HttpResponseBase:
        people = Participant.objects.select_related("study", "identity")
        return view(
            request, get_object_or_404(people, pk=participant_id, user=current_user(request)), **kwargs
        )

    return with_rule(login_required(guarded), "participant")


def _save_address(participant: Participant, values: dict[str, Any]) -> None:
    if "payment_address" in values:
        Identity.objects.filter(participant=participant).update(payment_address=values["payment_address"])


@own_data
def my_data(request: HttpRequest, participant: Participant) -> HttpResponse:
    consents = list(participant.consents.select_related("form").order_by("-form__version"))
    offered = consents[0].form.opt_ins if consents else []
    if participant.withdrawn_at:
        offered = [each for each in offered if each != OptIn.INTERVIEW]
    form = ChoicesForm(request.POST if request.method == "POST" else None, participant, offered)
    if form.is_valid():
        with transaction.atomic():
            set_opt_ins(participant, [each for each in offered if form.cleaned_data[each]])
            _save_address(participant, form.cleaned_data)
            record(participant.study, None, "participant changed choices", participant=participant.number)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    payments = with_items(participant.payments.filter(batch__paid_at__isnull=False))
    context = {
        "participant": participant,
        "consents": consents,
        "form": form,
        "lines": participant.pay_lines.select_related("reason", "batched__payment__batch").order_by("pk"),
        "balance": balance_of(participant),
        "receipts": [(payment, receipt(payment)) for payment in payments],
    }
    return render(request, "participants/my_data.html", context)


@own_data
def download_my_data(request: HttpRequest, participant: Participant) -> HttpResponse:
    archive = personal_archive(participant)
    record(participant.study, None, "exported", what="own data", participant=participant.number)
    return file_download(archive, "my data", "zip", "application/zip")


@own_data
def withdraw_myself(request: HttpRequest, participant: Participant) -> HttpResponse:
    study = participant.study
    is_to_be_paid = participant.pk in still_to_be_paid(study)
    asks_address = is_to_be_paid and participant.route != Route.PROLIFIC
    form = WithdrawalForm(request.POST or None, participant.identity.pay_to if asks_address else None)
    context = {"participant": participant, "is_to_be_paid": is_to_be_paid, "protocol": protocol_of(study)}
    if not form.is_valid():
        return render(request, "participants/withdraw.html", {**context, "form": form})
    with transaction.atomic():
        _save_address(participant, form.cleaned_data)
        withdraw(participant, form.erases)
    if not User.objects.filter(pk=current_user(request).pk).exists():
        logout(request)
    done = _("You have withdrawn, and your data is erased.") if form.erases else _("You have withdrawn.")
    messages.success(request, done + (" " + _("You will still be paid.") if is_to_be_paid else ""))
    return redirect("home")
