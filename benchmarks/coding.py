"""The coding pages with 200 one-hour transcripts and 20,000 excerpts: `python -m benchmarks.coding`.

Each figure is the median time that the server takes to answer in full, with no network or browser.
"""

import statistics
import time

from benchmarks.installation import installed

TRANSCRIPTS, EXCERPTS_EACH = 200, 100


def measure() -> None:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext
    from django.urls import reverse

    from benchmarks.coded_study import build_study

    study, owner = build_study(TRANSCRIPTS, EXCERPTS_EACH)
    client = Client(headers={"host": "127.0.0.1"})
    client.force_login(owner)
    transcript, code = study.transcripts.latest("pk"), study.codes.earliest("pk")

    def at(name: str, *arguments: object) -> str:
        return reverse(name, args=[study.pk, *arguments])

    pages: list[tuple[str, str, int | None]] = [
        ("Open a transcript", transcript.get_absolute_url(), 300),
        ("Theme table", at("findings"), 1000),
        ("List of transcripts", at("transcripts"), None),
        ("Codebook", at("codebook"), None),
        ("A theme's excerpts", code.get_absolute_url(), None),
        ("Search, many hits", at("coding_search") + "?q=ase", None),
        ("Search, no hit", at("coding_search") + "?q=nowhere", None),
        ("Compare coders", at("compare_coders", transcript.pk), None),
        ("Review of names", at("review_transcript", transcript.pk), None),
        ("Agreement, all double-coded", at("agreement"), None),
        ("Codes by participant", at("codes_by_participant"), None),
        ("Co-occurrence", at("co_occurrence"), None),
        ("Against behaviour", at("code_against_behaviour"), None),
        ("Findings in Word", at("findings_report", "docx"), None),
        ("Findings in Excel", at("findings_report", "xlsx"), None),
        ("Export .qdpx", at("export_qdpx"), None),
    ]
    print(f"{'':30}{'ms':>8}{'CPU ms':>8}{'queries':>9}{'target ms':>11}")
    for name, url, target in pages:
        walls, cpus = [], []
        for _ in range(7 if target else 3):
            with CaptureQueriesContext(connection) as queries:
                wall, cpu = time.perf_counter(), time.process_time()
                response = client.get(url)
                walls.append(1000 * (time.perf_counter() - wall))
                cpus.append(1000 * (time.process_time() - cpu))
            if response.status_code != 200:
                raise SystemExit(f"{name}: status {response.status_code}")
        times = f"{statistics.median(walls):8.0f}{statistics.median(cpus):8.0f}"
        print(f"{name:30}{times}{len(queries):9}{target or '':>11}")


if __name__ == "__main__":
    with installed("embedded"):
        measure()
