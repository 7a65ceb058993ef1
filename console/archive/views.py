from collections.abc import Callable

from django import forms
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from console.archive.selecting import Choices, Selection
from console.archive.storage import archive_path, check_archive, delete_expired, is_kept, make_archive
from markets.models.events import ENDED
from studies.access import current_user, staff_with
from studies.jobs import start_job
from studies.models import Job, JobState, Role, Study
from studies.trail import record

_READERS = (Role.MANAGER, Role.ANALYST)


class ArchiveForm(forms.Form):
    with_free_text = forms.BooleanField(
        label=gettext_lazy("Include free text and transcripts"),
        help_text=gettext_lazy(
            "Only of those who agreed to sharing. People's words can give them away: read them before you publish."
        ),
        required=False,
    )
    for_team = forms.BooleanField(
        label=gettext_lazy("Make a copy for the study's team, not for sharing"),
        help_text=gettext_lazy(
            "It keeps the study's own pseudonyms, all times, and everyone's closed answers."
        ),
        required=False,
    )


def _jobs(study: Study, function: Callable[..., str]) -> QuerySet[Job]:
    return study.jobs.filter(function=f"{function.__module__}.{function.__name__}", state=JobState.DONE)


def _waiting(study: Study, job_id: int) -> Job:
    delete_expired()
    job = get_object_or_404(_jobs(study, make_archive), pk=job_id)
    if not is_kept(archive_path(job)):
        raise Http404
    return job


@staff_with(*_READERS)
def archive(request: HttpRequest, study: Study) -> HttpResponse:
    form = ArchiveForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        title = _("Making the archive")
        return redirect(start_job(make_archive, title, study, current_user(request), **form.cleaned_data))
    delete_expired()
    replayed = {job.arguments["made_by_job"] for job in _jobs(study, check_archive)}
    archives = [
        {"job": job, "bytes": archive_path(job).stat().st_size, "is_replayed": job.pk in replayed}
        for job in _jobs(study, make_archive).order_by("-pk")
        if is_kept(archive_path(job))
    ]
    context = {
        "form": form,
        "archives": archives,
        "declined": len(Selection(study, Choices()).withheld),
        "unclosed": study.events.exclude(state__in=ENDED).count(),
    }
    return render(request, "console/archive/archive.html", context)


@staff_with(*_READERS)
def download(request: HttpRequest, study: Study, job_id: int) -> FileResponse:
    job = _waiting(study, job_id)
    record(study, current_user(request), "exported", what="archive downloaded", **job.arguments)
    name = f"{slugify(study.name) or 'study'}-{'team-only' if job.arguments['for_team'] else 'archive'}.zip"
    return FileResponse(archive_path(job).open("rb"), as_attachment=True, filename=name)


@staff_with(*_READERS)
@require_POST
def replay(request: HttpRequest, study: Study, job_id: int) -> HttpResponse:
    made_by_job = _waiting(study, job_id).pk
    title = _("Replaying the archive")
    return redirect(start_job(check_archive, title, study, current_user(request), made_by_job=made_by_job))
