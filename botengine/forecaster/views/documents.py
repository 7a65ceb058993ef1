"""The researcher's own dated documents."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from botengine.forecaster import library
from botengine.forecaster.forms import DocumentForm
from botengine.forecaster.study_documents import add_documents, start_adding_file
from studies.access import current_user, staff_with
from studies.errors import Refused
from studies.models import Role, Study
from studies.table_import import TableImport, import_page
from studies.trail import record

PER_PAGE = 50


@staff_with(Role.MANAGER, Role.ANALYST)
def documents(request: HttpRequest, study: Study) -> HttpResponse:
    found = study.forecaster_documents.defer("text").order_by("-published", "pk")
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "forecaster/documents.html", {"page": page})


def _added(request: HttpRequest, study: Study, count: int) -> HttpResponse:
    messages.success(request, _("New documents added: %d.") % count)
    return redirect("forecaster_documents", study.pk)


@staff_with(Role.MANAGER)
def add(request: HttpRequest, study: Study) -> HttpResponse:
    form = DocumentForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        try:
            return redirect(start_adding_file(study, current_user(request), **form.cleaned_data))
        except Refused as refusal:
            form.add_error("file", str(refusal))
    return render(
        request, "forecaster/form.html", {"form": form, "heading": _("Add a document"), "submit": _("Add")}
    )


@staff_with(Role.MANAGER)
def import_table(request: HttpRequest, study: Study) -> HttpResponse:
    plan = TableImport(
        title=_("Import documents"),
        explanation=_(
            "One row for each document, with its date and its text. A title and a url are optional."
        ),
        columns=["date", "title", "text", "url"],
        required=library.REQUIRED,
        aliases=library.ALIASES,
        read=library.documents_in,
        store=lambda articles: add_documents(study, articles, current_user(request)),
        describe=lambda count: _("New documents that will be added: %d.") % count,
        done=lambda count: _added(request, study, count),
    )
    return import_page(request, plan)


@staff_with(Role.MANAGER)
@require_POST
def delete(request: HttpRequest, study: Study, document_id: int) -> HttpResponse:
    get_object_or_404(study.forecaster_documents, pk=document_id).delete()
    record(study, current_user(request), "model document deleted", document=document_id)
    return redirect("forecaster_documents", study.pk)
