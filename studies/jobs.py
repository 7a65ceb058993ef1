"""Slow jobs. They run on another queue or in a child process, so they never delay a tick."""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, connection
from django.db.models import F, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from studies.errors import Refused
from studies.models import Job, JobState, Study, User

logger = logging.getLogger(__name__)

PRESUMED_DEAD_AFTER = timedelta(seconds=60)
MAX_ATTEMPTS = 3


def start_job(
    function: Callable[..., str | None], title: str, study: Study | None, by: User | None, **arguments: Any
) -> Job:
    """Queue `function(job, **arguments)`, which may return the address of a page with its result.

    The function runs again if its process dies, so it must be safe to repeat. It should write in short
    transactions: on SQLite, a long one holds up the ticks.
    """
    return Job.objects.create(
        study=study,
        started_by=by,
        title=title[:200],
        function=_path_of(function),
        arguments=arguments,
    )


def _path_of(function: Callable[..., str | None]) -> str:
    return f"{function.__module__}.{function.__name__}"


def unfinished_jobs(function: Callable[..., str | None], study: Study) -> QuerySet[Job]:
    return study.jobs.filter(function=_path_of(function), state__in=[JobState.WAITING, JobState.RUNNING])


def jobs_to_run() -> QuerySet[Job]:
    abandoned = Q(state=JobState.RUNNING, alive_at__lt=timezone.now() - PRESUMED_DEAD_AFTER)
    return Job.objects.filter(Q(state=JobState.WAITING) | abandoned).order_by("pk")


def load_before_writing() -> None:
    """The first use of a URL imports every view. That takes a second, which must not be inside a transaction."""
    reverse("home")


def run_waiting_jobs() -> None:
    load_before_writing()
    while job := jobs_to_run().first():
        claim = jobs_to_run().filter(pk=job.pk)
        if claim.update(state=JobState.RUNNING, alive_at=timezone.now(), attempts=F("attempts") + 1):
            _run(job)


def _run(job: Job) -> None:
    finished = threading.Event()
    pulse = threading.Thread(target=_show_signs_of_life, args=(job, finished), daemon=True)
    pulse.start()
    try:
        if job.attempts >= MAX_ATTEMPTS:
            raise Refused(_("This job was cut off three times, perhaps for lack of memory."))
        job.result_url = import_string(job.function)(job, **job.arguments) or ""
        job.state, job.progress = JobState.DONE, 1
    except Refused as refusal:
        job.state, job.error = JobState.FAILED, str(refusal)
    except Exception:
        logger.exception("Job %s failed", job.pk)
        job.state, job.error = JobState.FAILED, _("Something went wrong. The server's log has the details.")
    finally:
        finished.set()
        pulse.join()
    # Not `save`, which fails if the row has gone, as when a rehearsal is deleted while its job runs.
    Job.objects.filter(pk=job.pk).update(
        state=job.state, progress=job.progress, error=job.error, result_url=job.result_url
    )


def _show_signs_of_life(job: Job, finished: threading.Event) -> None:
    while not finished.wait(1):
        try:
            Job.objects.filter(pk=job.pk).update(alive_at=timezone.now(), progress=job.progress)
        except DatabaseError:
            connection.close()
    connection.close()
