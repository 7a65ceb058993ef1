"""Time a survey of 100 questions that 5,000 scripted people have answered.

python -m benchmarks.surveys [--people N] [--mode server]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median
from typing import Any

from benchmarks.installation import installed

PAGES, DISTINCT_RESPONSES = 10, 100
TARGET_SAVE_MS, TARGET_RESULTS_MS, TARGET_EXPORT_MS = 100, 1000, 5000


def page_of_questions(page: int) -> list[dict[str, Any]]:
    """One of each kind, with a matrix of five rows, display logic, a random order and a box for other words."""
    choices = [{"id": str(number), "label": f"The choice numbered {number}"} for number in range(1, 6)]
    other = {"id": "other", "label": "Something else", "other": True}
    unless_first = [[{"name": f"p{page}_0", "op": "not_selected", "choice": "1"}]]
    kinds: list[dict[str, Any]] = [
        {"type": "single", "choices": choices, "required": True},
        {"type": "single", "choices": [*choices, other], "show_if": unless_first},
        {"type": "multiple", "choices": choices, "shuffle_choices": {}},
        {"type": "likert", "choices": choices},
        {"type": "matrix", "choices": choices, "rows": choices},
        {"type": "ranking", "choices": choices},
        {"type": "probability"},
        {"type": "number", "min": 0},
        {"type": "short_text"},
        {"type": "long_text"},
    ]
    return [
        {"id": f"p{page}_{at}", "text": f"Question {at} of page {page}?", **kind}
        for at, kind in enumerate(kinds)
    ]


def random_answers(page: int, random: Random) -> dict[str, Any]:
    ids = list("12345")
    return {
        **{f"p{page}_{at}": random.choice(ids) for at in ("0", "1", "3", *(f"4.{row}" for row in ids))},
        f"p{page}_2": random.sample(ids, 2),
        f"p{page}_5": random.sample(ids, 5),
        f"p{page}_6": random.randrange(101) / 100,
        f"p{page}_7": random.randrange(1000),
        f"p{page}_8": f"word{random.randrange(10**6)}",
        f"p{page}_9": f"A longer answer, of the length that people write, numbered {random.randrange(10**6)}. "
        * 2,
    }


def build(people: int) -> Any:
    """A hundred responses go through the survey, a tenth of them stopping half-way; the rest are copies."""
    from participants.consent import save_form
    from participants.models import Participant, ParticipantKind
    from studies.models import Study, User
    from studies.staffing import found_study
    from surveys.checking import parse_survey
    from surveys.instruments import create_instrument
    from surveys.models import Audience, Response
    from surveys.scripting import answer_survey
    from surveys.sending import send_alone

    owner = User.objects.create(email="owner@example.org", is_researcher=True)
    study = found_study(Study(name="Benchmark", is_practice=True), by=owner)
    save_form(study, "A benchmark's consent form.", by=owner)
    pages = [{"questions": page_of_questions(page)} for page in range(PAGES)]
    survey = parse_survey({"flow": [{"type": "block", "id": "all", "pages": pages}]})
    sent = send_alone(
        create_instrument(study, "Long", survey, owner), "A long survey", Audience.PARTICIPANTS, [], owner
    )
    everyone = Participant.objects.bulk_create(
        Participant(study=study, number=number + 1, kind=ParticipantKind.SCRIPTED) for number in range(people)
    )
    random, models = Random(1), []
    for at, person in enumerate(everyone[:DISTINCT_RESPONSES]):
        answered = range(PAGES if at % 10 else PAGES // 2)
        script = {key: value for page in answered for key, value in random_answers(page, random).items()}
        models.append(answer_survey(sent, person, script, finish=False))
    copied = [field.attname for field in Response._meta.fields if field.name not in ("id", "participant")]
    copies = (
        Response(participant=person, **{name: getattr(models[at % len(models)], name) for name in copied})
        for at, person in enumerate(everyone[DISTINCT_RESPONSES:])
    )
    Response.objects.bulk_create(copies, batch_size=200)
    return sent


def report(name: str, requests: list[Callable[[], Any]], target_ms: int) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    walls, cpus, queries = [], [], []
    for request in requests:
        wall, cpu = time.perf_counter(), time.process_time()
        with CaptureQueriesContext(connection) as captured:
            reply = request()
            assert reply.status_code in (200, 302), (name, reply.status_code)
            reply.getvalue()
        walls.append((time.perf_counter() - wall) * 1000)
        cpus.append((time.process_time() - cpu) * 1000)
        queries.append(len(captured))
    print(
        f"{name}: median {median(walls):.0f} ms, slowest {max(walls):.0f} ms, {median(cpus):.0f} ms of CPU, "
        f"{max(queries)} queries (target: under {target_ms} ms)"
    )


def measure(sent: Any) -> None:
    from django.test import Client

    import config.asgi  # noqa: F401 (it tunes the garbage collector, as in the real server)
    from participants.consent import current_form, sign
    from participants.enrolment import enrol
    from studies.models import User

    study, user = sent.instrument.study, User.objects.create(email="person@example.org")
    form = current_form(study)
    assert form is not None
    sign(enrol(study, user), form.text, "Benchmark")
    person, staff, url = (
        Client(SERVER_NAME="127.0.0.1"),
        Client(SERVER_NAME="127.0.0.1"),
        f"/surveys/{sent.slug}/",
    )
    person.force_login(user)
    staff.force_login(study.staff.first().user)
    person.get(url)

    def post(page: int, **more: str) -> Any:
        answers = random_answers(page, Random(page))
        answers[f"p{page}_6"] = 50
        answers |= {f"p{page}_5.{choice}": place for place, choice in enumerate(answers.pop(f"p{page}_5"), 1)}
        return person.post(
            url, {"page": f"{page}:all", **more, **{f"a:{key}": value for key, value in answers.items()}}
        )

    report("Show a page", [partial(person.get, url)] * 10, TARGET_SAVE_MS)
    report("Save a page as it is typed", [partial(post, 0, draft="1")] * 10, TARGET_SAVE_MS)
    report("Save a page and continue", [partial(post, page) for page in range(PAGES)], TARGET_SAVE_MS)
    assert sent.responses.get(participant__user=user).finished_at
    for name, path, target_ms in (
        ("Results, with 100 charts", "", TARGET_RESULTS_MS),
        ("Who has finished", "people/", TARGET_RESULTS_MS),
        ("Wide table", "download/wide/", TARGET_EXPORT_MS),
        ("Long table", "download/long/", TARGET_EXPORT_MS),
    ):
        report(name, [partial(staff.get, sent.get_absolute_url() + path)] * 3, target_ms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=5000)
    parser.add_argument("--mode", choices=["embedded", "server"], default="embedded")
    options = parser.parse_args()
    with installed(options.mode):
        print(f"{options.people:,} respondents, {PAGES * 10} questions")
        measure(build(options.people))


if __name__ == "__main__":
    main()
