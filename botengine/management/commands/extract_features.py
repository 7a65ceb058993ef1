from argparse import ArgumentParser
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from botengine.features.catalogue import CATALOGUE
from botengine.features.finding import Findings, describe_test, merge
from botengine.features.from_paper import read_paper
from botengine.features.paper_text import read_pdf
from studies.commands import FileCommand
from studies.errors import Refused
from studies.tables import cells


class Command(FileCommand):
    help = "Read a paper's features and test results from its PDF. Nothing goes online unless you ask."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pdf", type=Path)
        parser.add_argument("--json", action="store_true")
        parser.add_argument(
            "--look-up",
            action="store_true",
            help="also ask OpenAlex, Crossref and Semantic Scholar about its DOI",
        )
        parser.add_argument("--doi", type=cells.doi, help="look up this DOI, and not the one in the PDF")
        parser.add_argument(
            "--as-of", type=date.fromisoformat, metavar="YYYY-MM-DD", help="count citations up to this day"
        )

    def handle(self, *args: Any, pdf: Path, doi: str | None, as_of: date | None, **options: Any) -> None:
        with pdf.open("rb") as file, self.progress_bar("Reading"):
            reading = read_paper(read_pdf(file, pdf.name))
        is_online = options["look_up"] or doi or as_of
        doi = doi or reading.doi
        found = merge(reading.findings, self._look_up(doi, as_of) if is_online else {})
        values = {name: found[name]["value"] if name in found else None for name in CATALOGUE}
        if options["json"]:
            self.write_json(
                {"features": values, "tests": reading.tests, "doi": doi or None, "sources": found}
            )
            return
        for name, value in values.items():
            page = f" (page {found[name]['page']})" if name in found and "page" in found[name] else ""
            self.stdout.write(f"{name:32}{'missing' if value is None else value}{page}")
        for test in reading.tests:
            self.stdout.write(f"page {test['page']}: {describe_test(test)}")

    def _look_up(self, doi: str, as_of: date | None) -> Findings:
        from botengine.scholarly.file_cache import FileCache
        from botengine.scholarly.lookup import look_up_doi

        if not doi:
            raise Refused("The PDF's first page shows no DOI. Give it with --doi.")
        with self.progress_bar("Looking up") as progress:
            found, notes = look_up_doi(doi, as_of or datetime.now(UTC).date(), FileCache(), progress)
        for note in notes:
            self.stderr.write(note)
        return found
