from typing import Any

from studies.commands import FileCommand
from studies.jobs import run_waiting_jobs


class Command(FileCommand):
    help = "Run the slow jobs that are waiting, then exit. `serve` does this by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        run_waiting_jobs()
