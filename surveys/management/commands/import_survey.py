from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from studies.commands import FileCommand, at_least, numbered_study
from surveys.definition import Question
from surveys.importing.files import read_survey, survey_as_json
from surveys.importing.report import Imported
from surveys.instruments import create_instrument
from surveys.wording import label_text, question_text


class Command(FileCommand):
    help = "Read a Qualtrics .qsf file, or a survey's own JSON, and list all that is not carried over."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--check", action="store_true", help="only report; this is the default")
        action.add_argument("--study", type=at_least(1), metavar="ID", help="add the survey to this study")
        action.add_argument("--out", type=Path, metavar="FILE", help="write the survey as our own JSON")
        parser.add_argument("--json", action="store_true", help="report in JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        with options["file"].open("rb") as file:
            imported = read_survey(file, options["file"].name)
        result = {"name": imported.name, "questions": _questions(imported), "skipped": imported.skipped}
        ending = "Nothing was saved. To add it to a study, give --study ID."
        if options["out"]:
            options["out"].write_text(survey_as_json(imported.name, imported.survey), encoding="utf-8")
            ending = f"Wrote {options['out']}."
        if options["study"]:
            study = numbered_study(options["study"])
            instrument = create_instrument(study, imported.name, imported.survey, None, imported.skipped)
            ending = f"Added to “{study}”: {instrument.get_absolute_url()}"
        if options["json"]:
            self.write_json(result)
            return
        self.stdout.write(f"{imported.name}\n\nCarried over ({len(imported.survey.questions)}):")
        for question in imported.survey.questions:
            self.stdout.write(f"  {question.id:<10} {question.type:<12} {question_text(question)[:80]}")
        self.stdout.write(f"\nLeft out or changed ({len(imported.skipped)}):")
        for entry in imported.skipped:
            self.stdout.write(f"  {entry['id']:<10} {entry['reason']}")
        self.stdout.write(f"\n{ending}")


def _questions(imported: Imported) -> list[dict[str, Any]]:
    """One entry for each question of the file. Any that were split off from it are its `parts`."""
    entries: dict[str, dict[str, Any]] = {}
    for question in imported.survey.questions:
        if origin := imported.origins.get(question.id):
            entries[origin].setdefault("parts", []).append(_entry(question))
        else:
            entries[question.id] = _entry(question)
    return list(entries.values())


def _entry(question: Question) -> dict[str, Any]:
    return {
        "id": question.id,
        "type": question.type,
        "text": question_text(question),
        "name": question.column,
        "required": question.required,
        "choices": [label_text(question, each) for each in question.choices],
        "rows": [label_text(question, each) for each in question.rows],
    }
