"""Projects and codebooks, in and out."""

import io
from pathlib import PurePath

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from interviews.exchange.codebook_table import HEADER, codebook_rows
from interviews.exchange.gathering import gather_codebook, gather_project
from interviews.exchange.importing import import_upload
from interviews.exchange.refi_writer import write_qdc, write_qdpx
from interviews.forms.coding import ProjectForm
from interviews.permissions import ANALYSTS, CODERS, LEADS, REVIEWERS, shareable
from studies.access import current_user, holds, roles_in, staff_with
from studies.jobs import start_job
from studies.models import Role, Study
from studies.snapshots import one_snapshot
from studies.tables.download import file_download, table_download
from studies.tables.formats import Sheet
from studies.trail import record


@staff_with(*LEADS)
def exchange(request: HttpRequest, study: Study) -> HttpResponse:
    user = current_user(request)
    form = ProjectForm(request.POST or None, request.FILES or None)
    if not holds(roles_in(request), REVIEWERS):
        del form.fields["has_no_names"]
    if form.is_valid():
        file, options = form.cleaned_data.pop("file"), {"has_no_names": False, **form.cleaned_data}
        suffix = PurePath(file.name).suffix[:10]
        with transaction.atomic():
            upload = study.project_imports.create(by=user, file=file)
            job = start_job(
                import_upload, _("Importing"), study, user, upload_id=upload.pk, suffix=suffix, **options
            )
        return redirect(job)
    finished = study.project_imports.filter(by=user, file="")
    tallies = [each.tally for each in finished if each.tally]
    finished.delete()
    context = {
        "form": form,
        "tallies": tallies,
        "people": study.interviewees.count(),
        "shareable": shareable(study).count(),
        "has_codes": study.codes.exists(),
    }
    return render(request, "interviews/exchange.html", context)


@staff_with(*ANALYSTS)
def download_project(request: HttpRequest, study: Study) -> HttpResponse:
    everyone = "everyone" in request.GET
    if everyone and Role.OWNER not in roles_in(request):
        raise PermissionDenied
    with one_snapshot():
        project = gather_project(study, everyone)
    write_qdpx(project, file := io.BytesIO(), utf16="utf16" in request.GET)
    record(study, current_user(request), "exported", what="coded project", everyone=everyone)
    name = _("%s not for sharing") % study.name if everyone else study.name
    return file_download(file.getvalue(), name, "qdpx", "application/zip")


@staff_with(*CODERS)
def download_codebook(request: HttpRequest, study: Study, extension: str) -> HttpResponse:
    project = gather_codebook(study)
    if extension == "qdc":
        download = file_download(write_qdc(project), "codebook", "qdc", "application/xml")
    else:
        download = table_download("codebook", extension, Sheet(_("Codebook"), HEADER, codebook_rows(project)))
    record(study, current_user(request), "exported", what="codebook")
    return download
