"""The rehearsal's speed, its effect on a live event's ticks, and the live console with a full room.

Run: python -m benchmarks.event_day
"""

import statistics
import time

from benchmarks.installation import Installation, installed, seconds_of_command, wait_until

PEOPLE = 2000


def time_command() -> None:
    seconds = seconds_of_command("rehearse")
    print(f"rehearse (4 markets, 14 traders, 7,200 ticks): {seconds:.1f} s; target 30 s")


def time_pages(installation: Installation) -> None:
    from django.db import transaction
    from django.test import Client
    from django.urls import reverse

    from console.demo_claims import DEMO_CLAIMS
    from console.practice import stage_event
    from console.rehearsal import start_rehearsal
    from markets.lifecycle import open_event
    from markets.models import Event, Seat, Wallet
    from participants.models import Participant
    from studies.models import Job, JobState, Study, User
    from studies.staffing import found_study

    owner = User.objects.create(is_researcher=True)
    study = found_study(Study(name="Benchmark", is_practice=True), by=owner)
    event = stage_event(Event(study=study, name="Benchmark"), DEMO_CLAIMS)
    with transaction.atomic():
        people = Participant.objects.bulk_create(Participant(study=study, number=n) for n in range(PEOPLE))
        seats = Seat.objects.bulk_create(
            Seat(event=event, participant=person, arrived_at=study.created_at) for person in people
        )
        Wallet.objects.bulk_create(
            Wallet(market=market, seat=seat, endowment_micros=1, cash_micros=1, trade_count=1)
            for market in event.markets.filter(arm="hybrid")
            for seat in seats
        )
    open_event(event, by=None)

    client = Client(headers={"Host": "127.0.0.1"})
    client.force_login(owner)
    times = []
    for _ in range(11):
        began = time.monotonic()
        assert client.get(reverse("live_console", args=[study.pk, event.pk])).status_code == 200
        times.append(time.monotonic() - began)
    print(f"live console, {PEOPLE:,} people: median {statistics.median(times) * 1000:.0f} ms; target 200 ms")

    installation.serve()
    gaps_before, began = event.gaps.count(), time.monotonic()
    job = start_rehearsal(event, owner, people=14, skill="good", seed=0, uses_recorded_outcomes=False)
    ended = Job.objects.filter(pk=job.pk, state__in=[JobState.DONE, JobState.FAILED])
    wait_until(ended.exists, "the rehearsal", seconds=300)
    assert ended.get().state == JobState.DONE
    print(
        f"the same rehearsal from the browser, beside a live event on SQLite: {time.monotonic() - began:.0f} s, "
        f"in which the live event had {event.gaps.count() - gaps_before} gaps; target 0"
    )


if __name__ == "__main__":
    with installed("embedded") as running:
        time_command()
        time_pages(running)
