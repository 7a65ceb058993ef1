import logging

from celery import shared_task

from studies.declarations import declared

logger = logging.getLogger(__name__)


@shared_task
def do_chores() -> None:
    """Once a minute: each function that a `chores.py` lists in CHORES. One that fails does not stop the rest."""
    for chore in declared("chores", "CHORES"):
        try:
            chore()
        except Exception:
            logger.exception("%s failed", chore.__name__)
