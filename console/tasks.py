from celery import shared_task

from console.demo import drive_practice_events


@shared_task
def drive_scripted_events() -> None:
    drive_practice_events()
