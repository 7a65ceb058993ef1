from datetime import timedelta

from django.utils import timezone

from studies.errors import Refused
from studies.jobs import run_waiting_jobs, start_job
from studies.models import Job
from tests.processes import wait_until


def add(job, first, second):
    if second is None:
        raise Refused("A number is missing.")
    return f"/sum/{first + second}"


def test_a_job_whose_process_died_runs_again_and_a_refusal_is_kept(db):
    for second in (2, None, 5):
        start_job(add, "Add", None, None, first=1, second=second)
    Job.objects.filter(arguments__second=2).update(
        state="running", alive_at=timezone.now() - timedelta(hours=1)
    )
    Job.objects.filter(arguments__second=5).update(state="running", alive_at=timezone.now())
    run_waiting_jobs()
    assert list(Job.objects.order_by("pk").values_list("state", "result_url", "error")) == [
        ("done", "/sum/3", ""),
        ("failed", "", "A number is missing."),
        ("running", "", ""),
    ]


def test_the_running_server_picks_a_job_up(server):
    start_job(add, "Add", None, None, first=1, second=2)
    assert wait_until(lambda: Job.objects.get().result_url) == "/sum/3"


def vanish(job):
    Job.objects.filter(pk=job.pk).delete()


def test_a_job_that_is_deleted_while_it_runs_does_not_stop_the_next(db):
    start_job(vanish, "Vanish", None, None)
    start_job(add, "Add", None, None, first=1, second=2)
    run_waiting_jobs()
    assert Job.objects.get().result_url == "/sum/3"
