"""A market of 1,000 bins filling 200 range orders a tick. Usage: python -m benchmarks.wide_market [server]"""

import statistics
import sys
import time

import numpy as np

from benchmarks.installation import installed

BINS, TRADERS, TICKS = 1000, 200, 30
TARGET_MS, TARGET_BYTES = 50, 5000


def measure() -> None:
    from unittest.mock import patch

    from markets.audit import audit_event
    from markets.bins import even_edges
    from markets.lifecycle import open_event, publish_event, save_draft
    from markets.models import Arm, Event, PricePoint, Question
    from markets.seating import arrive, join_event
    from markets.specs import NUMBER, QuestionSpec
    from markets.stream import messages
    from markets.ticking import run_tick
    from markets.trading import OrderRequest, place_orders
    from participants.consent import save_form
    from participants.enrolment import enrol
    from participants.models import ParticipantKind
    from studies.models import Study, User
    from studies.staffing import found_study

    owner = User.objects.create(email="owner@example.org", is_researcher=True)
    study = found_study(Study(name="Benchmark", is_practice=True), by=owner)
    save_form(study, "A benchmark with scripted participants.", by=owner)
    question = Question(study=study)
    question.set_spec(QuestionSpec("wide", NUMBER, "How much?", bin_edges=even_edges(0, 100, BINS, False)))
    question.save()
    event = save_draft(Event(study=study, name="Wide", max_order_shares=10), [question], by=None)
    publish_event(event, by=None)
    seats = [join_event(event, enrol(study, None, ParticipantKind.SCRIPTED)) for _ in range(TRADERS)]
    for seat in seats:
        arrive(seat)
    open_event(event, by=None)
    market, random = event.markets.get(arm=Arm.HYBRID), np.random.default_rng(0)

    sent: list[messages.Broadcast] = []
    wall_ms, cpu_ms = [], []
    with patch("markets.ticking.publish_on_commit", sent.append):
        for second in range(1, TICKS + 1):
            ends = np.sort(random.integers(1, BINS + 1, (TRADERS, 2)))
            place_orders(
                [
                    OrderRequest(event.pk, seat.pk, market.pk, f"tick-{second}", f"{first}-{last}", 1)
                    for seat, (first, last) in zip(seats, ends, strict=True)
                ]
            )
            wall, cpu = time.perf_counter(), time.process_time()
            run_tick(event.pk, second)
            wall_ms.append(1000 * (time.perf_counter() - wall))
            cpu_ms.append(1000 * (time.process_time() - cpu))

    event.refresh_from_db()
    audit_event(event)
    largest = max(len(messages.part_for(each, Arm.HYBRID, str(seat.pk))) for each in sent for seat in seats)
    print(
        f"{market.trades.count():,} of {TRADERS * TICKS:,} orders filled in {TICKS} ticks, and the ledger replays"
    )
    print(
        f"Tick, with its commit: median {statistics.median(wall_ms):.1f} ms, slowest {max(wall_ms):.1f} ms, "
        f"median CPU {statistics.median(cpu_ms):.1f} ms (target: under {TARGET_MS} ms)"
    )
    print(f"Largest message to one trader: {largest:,} bytes (target: under {TARGET_BYTES:,})")
    print(
        f"Prices stored for history: {PricePoint.objects.count() / TICKS:g} a tick (a full vector: {BINS + 2:,})"
    )


if __name__ == "__main__":
    with installed("server" if "server" in sys.argv[1:] else "embedded"):
        measure()
