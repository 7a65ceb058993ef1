"""Celery's beat and worker as threads of the web process."""

import sqlite3
import sys
import threading
from functools import cache

from celery.beat import EmbeddedService
from celery.worker import WorkController
from django.conf import settings

from config.celery import app
from studies.errors import Refused


@cache
def claim_data_folder() -> sqlite3.Connection:
    """A second embedded server would take half the ticks and not hear the other half.

    SQLite's file lock serves on every system, and goes when the process does.
    """
    lock = sqlite3.connect(settings.DATA_FOLDER / "serving.lock", timeout=1)
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        raise Refused(
            f"Hybrid Market is already running on {settings.DATA_FOLDER}. Stop it first, or set "
            "HYBRIDMARKET_HOME to another folder."
        ) from error
    return lock


def start_celery_threads() -> None:
    # The tick shares Python's lock with pages and sockets; by default it would wait 5 ms for each turn.
    sys.setswitchinterval(0.001)
    app.loader.import_default_modules()
    app.finalize()
    worker = WorkController(
        app=app,
        pool_cls="solo",
        concurrency=1,
        # Without an event loop, a worker that limits what it prefetches waits two seconds for more.
        prefetch_multiplier=0,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler).start()
