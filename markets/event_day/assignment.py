"""Random assignment in permuted blocks, which anyone with the event's seed can repeat with SHA-256."""

import hashlib
from collections.abc import Sequence

from django.db.models import Max

from markets.models import Seat
from participants.models import ParticipantKind


def _from_block(choices: Sequence[str], seed: int, stratum: str, number: int) -> str:
    block, place = divmod(number, len(choices))
    order = sorted(choices, key=lambda c: hashlib.sha256(f"{seed}|{stratum}|{block}|{c}".encode()).digest())
    return order[place]


def assignment(seed: int, arms: Sequence[str], briefings: Sequence[str], number: int) -> tuple[str, str]:
    """The arm and the briefing of the person who arrives as `number`, counting from 0.

    Briefings are drawn within each arm, so wherever arrivals stop, the arms differ in size by one at most,
    and so do the briefings within an arm.
    """
    arm = _from_block(arms, seed, "arm", number)
    return arm, _from_block(briefings, seed, arm, number // len(arms))


def assign_seat(seat: Seat) -> None:
    """Call once, with the event locked, as the seat arrives: people who drop out earlier upset no block."""
    if seat.participant.kind == ParticipantKind.BOT:
        return
    event = seat.event
    last = event.seats.aggregate(last=Max("assignment_number"))["last"]
    seat.assignment_number = number = 0 if last is None else last + 1
    seat.arm, seat.briefing = assignment(
        event.seed, [arm.value for arm in event.people_arms], event.briefings, number
    )
    seat.save(update_fields=["arm", "briefing", "assignment_number"])
