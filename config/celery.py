"""The Celery app, and what beat sends."""

import os
from typing import Any

from celery import Celery, Task
from celery.schedules import schedule
from celery.signals import worker_process_init
from django.db import connection

from config.collector import calm_the_collector

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")


class KeptConnectionTask(Task):
    """Workers keep their database connection between tasks, and drop it after one fails."""

    def on_failure(self, *details: Any) -> None:
        connection.close()


app = Celery("hybridmarket", task_cls=KeptConnectionTask)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
worker_process_init.connect(calm_the_collector)


def _each_second(task: str) -> dict[str, object]:
    # `relative` pins the schedule to the clock's seconds, so that it cannot drift under load. The expiry
    # drops what piled up during an outage.
    return {"task": task, "schedule": schedule(1.0, relative=True), "options": {"expires": 2}}


app.conf.beat_schedule = {
    "ticks": _each_second("markets.tasks.tick_events"),
    "scripted traders": _each_second("console.tasks.drive_scripted_events"),
    "participants' chores": {
        "task": "participants.tasks.do_chores",
        "schedule": 60.0,
        "options": {"expires": 60},
    },
    "slow jobs": _each_second("studies.tasks.dispatch_jobs"),
}
