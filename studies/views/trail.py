from collections.abc import Iterator

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from studies.access import current_user, staff_with
from studies.models import AuditEntry, Role, Study, User
from studies.tables.download import table_download
from studies.tables.formats import Sheet
from studies.trail import record

PAGE_SIZE = 100


def _rows(entries: list[AuditEntry]) -> Iterator[list[object]]:
    accounts = User.objects.in_bulk(
        {entry.details["account"] for entry in entries if "account" in entry.details}
    )
    for entry in entries:
        details = entry.details | {"account": accounts.get(entry.details.get("account"))}
        shown = "; ".join(
            f"{key.replace('_', ' ')}: {value}" for key, value in details.items() if value is not None
        )
        yield [entry.at, str(entry.actor or _("The system or a participant")), entry.action, shown]


def _chosen(request: HttpRequest, study: Study) -> QuerySet[AuditEntry]:
    entries = study.audit_trail.select_related("actor").order_by("-pk")
    action = request.GET.get("action", "").replace("\0", "")
    return entries.filter(action=action) if action else entries


@staff_with(Role.OWNER)
def audit_trail(request: HttpRequest, study: Study) -> HttpResponse:
    page = Paginator(_chosen(request, study), PAGE_SIZE).get_page(request.GET.get("page"))
    actions = study.audit_trail.order_by("action").values_list("action", flat=True).distinct()
    return render(
        request, "studies/trail.html", {"page": page, "rows": list(_rows(list(page))), "actions": actions}
    )


@staff_with(Role.OWNER)
def download_trail(request: HttpRequest, study: Study) -> HttpResponse:
    record(study, current_user(request), "exported", what="audit trail")
    sheet = Sheet("", ["at", "who", "action", "details"], _rows(list(_chosen(request, study))))
    return table_download(f"{study.name} audit trail", "csv", sheet)
