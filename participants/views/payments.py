from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from participants.batch_files import finance_sheet, payees_of, service_file
from participants.batches import dues, make_batch, mark_paid
from participants.forms.paying import BatchForm
from participants.mail import mail_is_configured
from participants.models import BatchKind
from participants.views.people import PAGE_SIZE
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.tables.download import file_download, table_download
from studies.trail import record, record_look


@staff_with(Role.FINANCE)
def payments(request: HttpRequest, study: Study) -> HttpResponse:
    user, form = current_user(request), BatchForm(request.POST or None)
    if form.is_valid():
        values = form.cleaned_data
        return redirect(
            make_batch(study, values["kind"], user, values["with_repeats"], values["fee"] == "reward")
        )
    unpaid = sorted(dues(study), key=lambda due: not due.is_repeat)
    if unpaid:
        record_look(study, user, "payments")
    if not any(due.is_repeat for due in unpaid):
        del form.fields["with_repeats"]
    if not any(due.identity.prolific_id for due in unpaid):
        del form.fields["fee"]
    batches = study.batches.annotate(people=Count("payments"), total_micros=Sum("payments__amount_micros"))
    context = {
        "form": form,
        "page": Paginator(unpaid, PAGE_SIZE).get_page(request.GET.get("page")),
        "total_micros": sum(due.amount_micros for due in unpaid),
        "batches": batches.order_by("-number"),
    }
    return render(request, "participants/payments.html", context)


@staff_with(Role.FINANCE)
def batch(request: HttpRequest, study: Study, batch_id: int) -> HttpResponse:
    batch, user = get_object_or_404(study.batches, pk=batch_id), current_user(request)
    if request.method == "POST":
        receipts = mark_paid(batch, user)
        if mail_is_configured():
            messages.success(request, _("Marked as paid. Receipts queued for e-mail: %d.") % receipts)
        else:
            done = _(
                "Marked as paid. With no mail server, no receipt was sent; each is on the person's own page."
            )
            messages.success(request, done)
        return redirect(batch)
    record_look(study, user, "batch", batch=batch.number)
    downloads = study.audit_trail.filter(
        action="exported", details__what="batch", details__batch=batch.number
    )
    context = {
        "batch": batch,
        "page": Paginator(payees_of(batch), PAGE_SIZE).get_page(request.GET.get("page")),
        "totals": batch.payments.aggregate(
            people=Count("pk"), micros=Sum("amount_micros"), reward_micros=Sum("reward_micros")
        ),
        "last_download": downloads.select_related("actor").order_by("-pk").first(),
    }
    return render(request, "participants/batch.html", context)


@staff_with(Role.FINANCE)
def batch_file(request: HttpRequest, study: Study, batch_id: int, extension: str) -> HttpResponse:
    batch = get_object_or_404(study.batches, pk=batch_id)
    is_sheet = batch.kind == BatchKind.FINANCE
    if extension not in (("csv", "xlsx") if is_sheet else ("csv",)):
        raise Http404
    if study.closed_at or (batch.paid_at and not is_sheet):
        raise Refused(_("This batch has been paid. Sending its file again would pay everyone twice."))
    record(study, current_user(request), "exported", what="batch", batch=batch.number)
    name = f"{study.name} {batch.kind} batch {batch.number}{' paid' if batch.paid_at else ''}"
    if is_sheet:
        return table_download(name, extension, finance_sheet(batch))
    return file_download(service_file(batch), name, "csv", "text/csv; charset=utf-8")
