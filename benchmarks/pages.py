"""Time every page and API route that links lead to, on a small study and on one a hundred times larger.

Prints a line a route, slowest first: milliseconds (the median of three) and queries, small and then large.
"""

import html
import random
import re
import sys
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.installation import installed

TARGET_MS = 200
API = ["events", "events/{event}", "events/{event}/statistics", "markets", "markets/{market}/history"]
API += ["wallets", "orders", "trades"]

Timings = dict[str, tuple[float, int]]


def build(scale: int) -> tuple[Any, Any, list[Any]]:
    """At scale 1: 12 people, 4 questions, 2 transcripts and about 250 trades. The event is left open."""
    from django.db import transaction

    from benchmarks.coded_study import build_study
    from console.demo_claims import DEMO_CLAIMS
    from console.practice import stage_event
    from markets.lifecycle import open_event
    from markets.models import Event, Question
    from markets.seating import arrive, join_event
    from markets.ticking import run_tick
    from markets.trading import OrderRequest, place_orders
    from participants.consent import sign
    from participants.enrolment import enrol
    from studies.models import User
    from surveys.ready_made import pilot_surveys
    from surveys.scripting import answer_survey

    dice = random.Random(scale)
    with transaction.atomic():
        User.objects.update(email=None)
        study, owner = build_study(transcripts=2 * scale, excerpts_each=100)
        before, after = pilot_surveys(study)
        event = Event(study=study, name="Event", pre_instrument=before, post_instrument=after)
        stage_event(event, DEMO_CLAIMS)
        Question.objects.bulk_create(
            Question(study=study, key=f"q{n}", title=f"Paper {n}") for n in range(4 * scale - 4)
        )
        seats, text = [], study.consent_forms.get().text
        for number in range(12 * scale):
            person = enrol(study, User.objects.create(email=f"scripted{number}@example.org"))
            sign(person, text, f"Scripted {number}", ["interview", "quoting", "sharing"])
            seats.append(join_event(event, person))
            for survey in filter(None, (event.pre_survey, event.post_survey)):
                answer_survey(survey, person, {"probability": dice.randrange(101) / 100})
            arrive(seats[-1])
        study.is_practice = False
        study.save()
        open_event(event, by=None)
        markets = list(event.markets.filter(arm="hybrid").values_list("pk", flat=True))
        for tick in range(1, 21):
            place_orders(
                [
                    OrderRequest(event.pk, s.pk, dice.choice(markets), str(tick), dice.choice("01"), 1)
                    for s in seats
                ]
            )
            run_tick(event.pk, tick)
    return owner, event, seats


def crawl(client: Any, starts: list[str], label: str, timings: Timings) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext
    from django.urls import Resolver404, resolve

    waiting, seen = list(starts), set()
    while waiting:
        url = waiting.pop(0)
        try:
            route = resolve(url.partition("?")[0]).route
        except Resolver404:
            continue
        if route in seen:
            continue
        seen.add(route)
        seconds = []
        for _ in range(3):
            connection.queries_log.clear()
            with CaptureQueriesContext(connection) as queries:
                began = time.perf_counter()
                response = client.get(url)
                body = response.getvalue()
                seconds.append(time.perf_counter() - began)
        if response.status_code == 302:
            waiting.append(response["Location"])
        elif response.status_code != 200:
            print(f"{response.status_code} {url}", file=sys.stderr)
        else:
            kind = "" if re.search("html|json", response["Content-Type"]) else " (file)"
            name = label + " " + re.sub(r"<\w+:|\(\?P<|>\[.*?\)|[>^$]|_id", "", route) + kind
            timings[name] = max(timings.get(name, (0, 0)), (1000 * sorted(seconds)[1], len(queries)))
            links = re.findall(rb'(?:href|src|hx-get|data-history)="([/?][^"#]*)', body) if not kind else []
            waiting += [html.unescape(link.decode()) for link in links if link.startswith(b"/")]


def measure(scale: int) -> Timings:
    from django.test import Client

    from markets.api_tokens import staff_token
    from markets.lifecycle import close_event
    from markets.settlement import draw_paying_market, settle_event

    owner, event, seats = build(scale)
    staff, person, api = (Client(SERVER_NAME="127.0.0.1") for _ in range(3))
    staff.force_login(owner)
    person.force_login(seats[0].participant.user)
    api.defaults["HTTP_AUTHORIZATION"] = f"Bearer {staff_token(event.study, owner)}"
    paths = [f"/api/{path}/".format(event=event.pk, market=event.markets.first().pk) for path in API]
    timings: Timings = {}
    for steps in ([], [close_event, draw_paying_market, settle_event]):
        for step in steps:
            step(event, None)
        crawl(staff, ["/"], "staff", timings)
        crawl(person, ["/"], "participant", timings)
        crawl(api, paths, "API", timings)
    return timings


if __name__ == "__main__":
    with installed("embedded"):
        small, large = measure(1), measure(int(sys.argv[1]) if sys.argv[1:] else 100)
    for name, (ms, count) in sorted(large.items(), key=lambda item: -item[1][0]):
        small_ms, small_count = small.get(name, (0, 0))
        print(f"{small_ms:6.0f} {ms:6.0f} ms {small_count:4} {count:4} queries  {name}")
    pages = sorted(ms for name, (ms, _) in large.items() if not name.endswith("(file)"))
    slow = sum(ms > TARGET_MS for ms in pages)
    print(
        f"{len(pages)} pages on the large study: median {pages[len(pages) // 2]:.0f} ms, {slow} over {TARGET_MS} ms."
    )
