"""Celery's beat and worker as threads of the web process."""

import threading

from celery.beat import EmbeddedService
from celery.worker import WorkController

from config.celery import app


def start_celery_threads() -> None:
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
