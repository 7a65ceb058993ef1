from markets.admission.models import Entrance, entrance_of
from markets.models import Event


def copy_entrance(source: Event, copy: Event) -> None:
    """Prolific's code belongs to one run, and paying on a public outcome is confirmed for each event."""
    if not copy.study.is_practice:
        entrance = entrance_of(source)
        Entrance.objects.create(event=copy, places=entrance.places, open_sign_up=entrance.open_sign_up)


EVENT_COPIERS = [copy_entrance]
