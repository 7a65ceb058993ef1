from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from interviews.exchange.importing import Tally, import_project
from interviews.exchange.project import AppliedCode, Project
from interviews.exchange.reading import read_project
from interviews.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Read a Taguette project, a REFI-QDA .qdpx or .qdc, or a codebook in CSV or Excel."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--project", default="", help="which project, if a Taguette file has several")
        parser.add_argument("--no-names", action="store_true", help="it has no names in it: skip the review")

    def handle(self, file: Path, **options: Any) -> None:
        with file.open("rb") as opened:
            project = read_project(opened, file.name, options["project"])
        if study := self.study_from(options):
            with self.progress_bar("Importing") as progress:
                tally = import_project(study, project, None, options["no_names"], progress)
        else:
            excerpts = sum(len(document.selections) for document in project.documents)
            tally = Tally(len(project.codes), len(project.documents), excerpts, dict(project.left_out))
        if options["json"]:
            self.write_json(_contents(project) | {"left_out": tally.left_out})
            return
        self.stdout.write(f"{tally.codes} codes, {tally.documents} documents, {tally.excerpts} excerpts")
        for what, count in tally.left_out.items():
            self.stdout.write(f"Left out: {what} ({count})")


def _contents(project: Project) -> dict[str, Any]:
    def names(codings: Iterable[AppliedCode]) -> list[str]:
        return [project.codes[path].name for path in dict.fromkeys(each.path for each in codings)]

    return {
        "codes": [code.name for code in project.codes.values()],
        "code_paths": list(project.codes),
        "documents": [{"name": each.name, "codes": names(each.codings)} for each in project.documents],
        "excerpts": [
            {"document": document.name, "text": document.text[x.start : x.end], "codes": names(x.codings)}
            for document in project.documents
            for x in document.selections
        ],
    }
