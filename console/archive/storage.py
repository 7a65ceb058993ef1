"""Archives made in the browser. Each waits a day to be downloaded, under the id of the job that made it."""

import time
from pathlib import Path

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from console.archive.selecting import Choices
from studies.errors import Refused
from studies.models import Job

KEPT_FOR_SECONDS = 24 * 3600


def _root() -> Path:
    return Path(settings.DATA_FOLDER) / "archives"


def archive_path(job: Job) -> Path:
    return _root() / str(job.study_id) / f"{job.pk}.zip"


def delete_expired() -> None:
    for path in _root().glob("*/*"):
        if path.stat().st_mtime < time.time() - KEPT_FOR_SECONDS:
            path.unlink(missing_ok=True)


def delete_archives(study_id: int) -> None:
    for path in _root().glob(f"{study_id}/*"):
        path.unlink(missing_ok=True)


def make_archive(job: Job, for_team: bool, with_free_text: bool) -> str:
    from console.archive.writing import write_archive

    assert job.study is not None
    path = archive_path(job)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_archive(job.study, path, Choices(for_team, with_free_text), job.started_by, job.report)
    return reverse("archive", args=[job.study_id])


def check_archive(job: Job, made_by_job: int) -> str:
    from console.archive.replaying import replay_archive

    path = archive_path(Job.objects.get(pk=made_by_job))
    if not path.exists():
        raise Refused(_("That archive has been deleted. Make a new one."))
    replay_archive(path, progress=job.report)
    return reverse("archive", args=[job.study_id])
