from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection

from markets.audit import audit_event, can_replay_bots
from markets.models import Event
from studies.commands import DataCommand


@contextmanager
def one_snapshot() -> Iterator[None]:
    """Read the database as it stood at one moment, without holding up a live event's ticks."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


class Command(DataCommand):
    help = "Replay every event's ledger. Exits 0 if all agree, or else names the first difference."

    def handle(self, *args: Any, **options: Any) -> None:
        event_ids = list(
            Event.objects.filter(opened_at__isnull=False).order_by("pk").values_list("pk", flat=True)
        )
        with self.progress_bar("Replaying") as progress:
            for done, event_id in enumerate(event_ids):
                progress(done / len(event_ids))
                with one_snapshot():
                    event = Event.objects.get(pk=event_id)
                    audit_event(event)
                if not can_replay_bots(event):
                    self.stdout.write(
                        f"Event {event.pk}: the bots' decisions were not checked, because they were made with "
                        f"engine {event.engine_version} and NumPy {event.numpy_version}."
                    )
        self.stdout.write(f"Every ledger replays. Events checked: {len(event_ids)}.")
