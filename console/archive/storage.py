"""Archives made in the browser. Each waits a day to be downloaded, under the id of the job that made it."""

import os
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from console.archive.selecting import Choices
from studies.errors import Refused
from studies.models import Job

KEPT_FOR_SECONDS = 24 * 3600
_LONG_AGO = 10**9


def _root() -> Path:
    return Path(settings.DATA_FOLDER) / "archives"


def archive_path(job: Job) -> Path:
    return _root() / str(job.study_id) / f"{job.pk}.zip"


def is_kept(path: Path) -> bool:
    try:
        return path.stat().st_mtime >= time.time() - KEPT_FOR_SECONDS
    except FileNotFoundError:
        return False


def _delete(path: Path) -> None:
    """Windows cannot delete a file that is open, as in a download. It is then left expired, to go later."""
    with suppress(FileNotFoundError):
        os.utime(path, (_LONG_AGO, _LONG_AGO))
        with suppress(PermissionError):
            path.unlink()


def delete_expired() -> None:
    for path in _root().glob("*/*"):
        if not is_kept(path):
            _delete(path)


def delete_archives(study_id: int) -> None:
    for path in _root().glob(f"{study_id}/*"):
        _delete(path)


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
    if not is_kept(path):
        raise Refused(_("That archive has been deleted. Make a new one."))
    replay_archive(path, progress=job.report)
    return reverse("archive", args=[job.study_id])
