"""Closing a study, and the records that are kept afterwards."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from participants.protocol import protocol_of
from participants.retention import close_study, closing_obstacles, retained_until
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.money import payable_amount
from studies.tables.download import table_download
from studies.tables.formats import Sheet
from studies.trail import record


@staff_with(Role.OWNER)
def closing(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        if request.POST.get("name", "").split() != study.name.split():
            raise Refused(_("Type the study's name exactly, to confirm."))
        close_study(study, current_user(request))
        messages.success(request, _("The study is closed."))
        return redirect(request.path)
    context = {
        "obstacles": [] if study.closed_at else closing_obstacles(study),
        "protocol": protocol_of(study),
        "until": retained_until(study),
        "records": study.retained_records.count(),
    }
    return render(request, "participants/closing.html", context)


def _download(request: HttpRequest, study: Study, sheet: Sheet, what: str) -> HttpResponse:
    # Before the close only the erased have such records, and so few could be matched to their pseudonyms.
    if not study.closed_at:
        raise Refused(_("These records can be read once the study is closed."))
    record(study, current_user(request), "exported", what=what, identities=True)
    return table_download(f"{study.name} {what}", "csv", sheet)


@staff_with(Role.OWNER)
def retained_consents(request: HttpRequest, study: Study) -> HttpResponse:
    rows = [
        [each["name"], each["day"], each["version"], each["protocol"], " ".join(each["opt_ins"])]
        for kept in study.retained_records.order_by("name", "pk")
        for each in kept.consents
    ]
    header = [_("Signed by"), _("Day"), _("Version"), _("Protocol"), _("Opt-ins")]
    return _download(request, study, Sheet("", header, rows), "signed consents")


@staff_with(Role.FINANCE)
def retained_payments(request: HttpRequest, study: Study) -> HttpResponse:
    rows = [
        [
            each["reference"],
            kept.name,
            each["address"],
            payable_amount(each["amount_micros"], study.currency),
            study.currency,
            each["day"],
            each["batch"],
        ]
        for kept in study.retained_records.order_by("name", "pk")
        for each in kept.payments
    ]
    header = [
        _("Reference"),
        _("Name"),
        _("Payment address"),
        _("Amount"),
        _("Currency"),
        _("Day"),
        _("Batch"),
    ]
    return _download(request, study, Sheet("", header, rows), "payment records")
