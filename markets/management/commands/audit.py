from typing import Any

from markets.audit import audit_event, can_replay_bots
from markets.models import Event
from studies.commands import DataCommand
from studies.snapshots import one_snapshot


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
