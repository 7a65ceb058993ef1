"""What events do when someone leaves or a study closes. See studies.exporting for the lists' names."""

from django.utils.translation import gettext as _

from markets.admission.models import Application, ApplicationState, Waiver
from markets.admission.places import fill_places
from markets.journey import Step, current_step
from markets.locks import lock_out_orders
from markets.models import ApiToken, Event, EventState, Seat
from markets.models.events import ENDED
from markets.seating import remove_seat
from participants.models import Participant, ParticipantKind
from studies.models import Study


def leave_events(participant: Participant) -> None:
    ids = {
        *participant.seats.values_list("event", flat=True),
        *participant.applications.values_list("event", flat=True),
    }
    for event in Event.objects.filter(pk__in=ids).order_by("pk"):
        lock_out_orders(event)
        applications = Application.objects.filter(event=event, participant=participant)
        applications.exclude(state=ApplicationState.ADMITTED).delete()
        for seat in event.seats.filter(participant=participant):
            remove_seat(seat)
        fill_places(event)


def revoke_seat_tokens(participant: Participant) -> None:
    ApiToken.objects.filter(seat__participant=participant).delete()


def awaiting_settlement(study: Study) -> set[int]:
    seats = Seat.objects.filter(event__study=study, arrived_at__isnull=False).exclude(
        event__state=EventState.SETTLED
    )
    return set(seats.filter(participant__kind=ParticipantKind.PERSON).values_list("participant", flat=True))


def unfinished_events(study: Study) -> list[str]:
    running = study.events.exclude(state__in=[EventState.DRAFT, *ENDED])
    unsettled = study.events.filter(state=EventState.CLOSED, seats__arrived_at__isnull=False).distinct()
    return [
        *(_("“%s” has not closed.") % event for event in running),
        *(_("“%s” has not been settled, so people may still be owed money.") % event for event in unsettled),
    ]


def forget_people(study: Study) -> None:
    ApiToken.objects.filter(study=study, seat__participant__kind=ParticipantKind.PERSON).delete()
    Waiver.objects.filter(seat__event__study=study).update(reason="")


def erase_waiver_reasons(participant: Participant) -> None:
    Waiver.objects.filter(seat__participant=participant).update(reason="")


def blinded_columns(participant: Participant) -> list[str]:
    steps = {current_step(seat) for seat in participant.seats.select_related("event")}
    return ["arm", "briefing"] if steps - {Step.DEBRIEF, Step.PAYOUT, Step.OUT} else []


WITHHELD_COLUMNS = [blinded_columns]
ERASERS = [erase_waiver_reasons]
ON_WITHDRAWAL = [leave_events]
ON_REVOKING = [revoke_seat_tokens]
ON_CLOSING = [forget_people]
AWAITING_PAY = [awaiting_settlement]
CLOSING_OBSTACLES = [unfinished_events]
