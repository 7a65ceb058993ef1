from celery import shared_task

from studies.declarations import declared


@shared_task
def do_chores() -> None:
    """Once a minute: each function that a `chores.py` lists in CHORES."""
    for chore in declared("chores", "CHORES"):
        chore()
