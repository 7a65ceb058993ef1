from markets.admission.letters import queue_due_reminders
from markets.admission.models import ApplicationState
from markets.admission.places import fill_places, free_places
from markets.models import Event
from markets.models.events import ENDED


def move_waiting_lists() -> None:
    waited_for = Event.objects.filter(applications__state=ApplicationState.WAITING).exclude(state__in=ENDED)
    for event in waited_for.distinct():
        if free_places(event) != 0:
            fill_places(event)


CHORES = [move_waiting_lists, queue_due_reminders]
