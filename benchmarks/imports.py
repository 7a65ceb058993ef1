"""Time each import page on a small table and on one a hundred times larger.

Prints a line an import: the milliseconds that the page takes, and the longest that another writer, such as a
tick, had to wait for SQLite meanwhile.
"""

import sqlite3
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.installation import installed
from benchmarks.samples import made_up_claims, table, words


def tables(scale: int) -> list[tuple[str, str, bytes]]:
    """(label, the page's name, the file), in the order of importing."""
    dice, count = np.random.default_rng(scale), 20 * scale
    questions = [[f"q{n}", words(dice, 15), "14 March 2031"] for n in range(count)]
    outcomes = [[f"q{n}", n % 2] for n in range(count)]
    documents = [["2020-01-31", words(dice, 400)] for _ in range(count)]
    codes = [[f"Group {n // 10} › Code {n}", words(dice, 15)] for n in range(count)]
    people = [[f"scripted{n}@example.org", f"Scripted {n}"] for n in range(count // 2)]
    return [
        ("claims", "import_questions", made_up_claims(count, 1, with_outcomes=False)),
        ("the same claims, changed, with outcomes", "import_questions", made_up_claims(count, 2)),
        ("questions", "import_other_questions", table(["id", "question", "closes"], questions)),
        ("their outcomes", "import_other_questions", table(["id", "outcome"], outcomes)),
        ("claims to train on", "import_training_table", made_up_claims(count + 20, 3)),
        ("documents", "import_forecaster_documents", table(["date", "text"], documents)),
        ("codebook", "import_codebook", table(["code", "definition"], codes)),
        ("invitations", "invite_from_table", table(["email", "name"], people)),
    ]


def timed_beside_a_writer(work: Callable[..., None], *arguments: Any) -> tuple[float, float]:
    from django.db import connection

    waits, finished, path = [0.0], threading.Event(), connection.settings_dict["NAME"]

    def write() -> None:
        with closing(sqlite3.connect(path, timeout=60)) as other:
            while not finished.wait(0.01):
                began = time.perf_counter()
                other.executescript("BEGIN IMMEDIATE; COMMIT")
                waits.append(time.perf_counter() - began)

    (writer := threading.Thread(target=write)).start()
    began = time.perf_counter()
    try:
        work(*arguments)
        seconds = time.perf_counter() - began
    finally:
        finished.set()
        writer.join()
    return 1000 * seconds, 1000 * max(waits)


def measure(scale: int) -> dict[str, tuple[float, float]]:
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.test import Client, override_settings
    from django.urls import reverse

    from console.demo_claims import DEMO_CLAIMS
    from console.practice import stage_event
    from markets.models import Event
    from studies.models import Study, User
    from studies.staffing import found_study

    owner = User.objects.create(email=f"owner{scale}@example.org", is_researcher=True)
    study = found_study(Study(name="Imports", is_practice=True), by=owner)
    stage_event(event := Event(study=study, name="Event"), DEMO_CLAIMS)
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(owner)

    def send(page: str, data: bytes) -> None:
        url = reverse(page, args=[study.pk, event.pk][: 1 + (page == "invite_from_table")])
        response = client.post(url, {"table": SimpleUploadedFile("table.csv", data)})
        assert response.status_code < 400 and "alert-danger" not in response.text, response.text

    # The letters are written and queued, and nothing here sends them.
    with override_settings(EMAIL_URL="smtp://127.0.0.1"):
        return {label: timed_beside_a_writer(send, page, data) for label, page, data in tables(scale)}


if __name__ == "__main__":
    with installed("embedded"):
        measure(2)
        small, large = measure(1), measure(int(sys.argv[1]) if sys.argv[1:] else 100)
    for label, (ms, wait_ms) in large.items():
        print(f"{small[label][0]:6.0f} {ms:6.0f} ms, others wait {wait_ms:5.0f} ms  {label}")
