import os
import subprocess
import sys

from celery import shared_task
from django.conf import settings

from studies.jobs import jobs_to_run, run_waiting_jobs

# Two, so that an e-mail does not wait for a training run.
MAX_CHILDREN = 2
_children: list[subprocess.Popen[bytes]] = []


@shared_task
def dispatch_jobs() -> None:
    _children[:] = [child for child in _children if child.poll() is None]
    if not jobs_to_run().exists():
        return
    if not settings.EMBEDDED:
        run_jobs.apply_async(expires=5)
    elif len(_children) < MAX_CHILDREN:
        command = [sys.executable, "-m", "django", "run_jobs"]
        environment = {**os.environ, "HYBRIDMARKET_HOME": str(settings.DATA_FOLDER)}
        _children.append(subprocess.Popen(command, cwd=settings.BASE_DIR, env=environment))


@shared_task
def run_jobs() -> None:
    run_waiting_jobs()
