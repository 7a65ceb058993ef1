"""Invite, admit, pay and close a study of a thousand scripted people, and time the pages on the way.

python -m benchmarks.payments [--people N]
"""

import argparse
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from benchmarks.installation import installed

TARGET_PAGE_MS, TARGET_ACTION_MS = 200, 2000


def measure(label: str, work: Callable[[], Any], target_ms: int, repeats: int = 1) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    times = []
    for _ in range(repeats):
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as queries:
            started = time.perf_counter(), time.process_time()
            work()
            times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
    wall, cpu = (1000 * median(each) for each in zip(*times, strict=True))
    print(f"{label:28} {wall:6.0f} ms ({cpu:5.0f} of CPU; target {target_ms:4}) {len(queries):4} queries")


def run(people: int) -> None:
    from django.db import transaction
    from django.test import Client
    from django.urls import reverse

    from console.demo_claims import DEMO_CLAIMS
    from markets.admission.invitations import invite
    from markets.admission.places import fill_places
    from markets.lifecycle import close_event, publish_event, save_draft
    from markets.models import Event, Question
    from markets.resolving import resolve
    from markets.seating import arrive
    from markets.settlement import draw_paying_market, settle_event
    from participants.batches import make_batch, mark_paid
    from participants.consent import save_form, sign
    from participants.models import Identity
    from participants.retention import close_study
    from participants.withdrawal import withdraw
    from studies.models import Study, User
    from studies.staffing import found_study

    owner = User.objects.create(email="owner@example.org")
    study = found_study(Study(name="Benchmark"), owner)
    save_form(study, "Terms", owner)
    question = Question(study=study)
    question.set_claim(DEMO_CLAIMS[0][0])
    question.save()
    event = save_draft(Event(study=study, name="Benchmark", min_trades=0), [question], owner)
    publish_event(event, owner)
    client = Client(headers={"host": "localhost"})
    client.force_login(owner)

    def page(name: str, *arguments: object) -> None:
        def get() -> None:
            assert client.get(reverse(name, args=[study.pk, *arguments])).status_code == 200

        measure(f"page: {name}", get, TARGET_PAGE_MS, repeats=5)

    def action(label: str, work: Callable[[], Any]) -> None:
        measure(label, work, TARGET_ACTION_MS)

    print(f"{people} people")
    action(
        "invite", lambda: invite(event, [Identity(email=f"{n}@example.org") for n in range(people)], owner)
    )
    with transaction.atomic():
        for participant in study.participants.all():
            sign(participant, "Terms", f"Scripted person {participant.number}")
        event.applications.update(state="applied")
    action("give places", lambda: fill_places(event))
    with transaction.atomic():
        for seat in event.seats.all():
            arrive(seat)
    page("event_people", event.pk)
    page("participants")
    page("participant", 1)
    page("irb_packet")
    close_event(event, owner)
    resolve(question, 1, owner)
    draw_paying_market(event, owner)
    action("settle", lambda: settle_event(event, owner))
    action("erase one person", lambda: withdraw(study.participants.get(number=2), erase=True))
    page("event_payouts", event.pk)
    page("payments")
    action("make a batch", lambda: make_batch(study, "paypal", owner))
    batch = study.batches.get()
    page("batch", batch.pk)
    page("batch_file", batch.pk, "csv")
    action("mark it as paid", lambda: mark_paid(batch, owner))
    page("audit_trail")
    action("close the study", lambda: close_study(study, owner))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=1000, choices=range(2, 1001), metavar="2..1000")
    people = parser.parse_args().people
    with installed("embedded"):
        run(people)


if __name__ == "__main__":
    main()
