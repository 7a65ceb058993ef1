from django.apps import AppConfig


class ConfigApp(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Importing the Celery app makes it the one that every app's tasks are sent through.
        import config.celery  # noqa: F401
