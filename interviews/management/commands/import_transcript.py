from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from interviews.management.importing import ImportCommand
from interviews.text.cues import read_cues
from interviews.text.turns import join_cues
from interviews.transcripts import add_transcript
from studies.errors import Refused


class Command(ImportCommand):
    help = "Read a .vtt, .srt, .docx or plain text transcript. Its names are then reviewed in the browser."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--participant", type=int, help="the pseudonym's number, if they are in the study"
        )

    def handle(self, file: Path, **options: Any) -> None:
        with file.open("rb") as opened:
            cues = read_cues(opened, file.name)
        result: dict[str, Any] = {"cues": [asdict(cue) for cue in cues]}
        if study := self.study_from(options):
            participant = study.participants.filter(number=options["participant"]).first()
            if options["participant"] is not None and participant is None:
                raise Refused(f"The study has no participant {options['participant']}.")
            result["transcript"] = add_transcript(study, cues, participant, by=None).pk
        if options["json"]:
            self.write_json(result)
        elif study:
            self.stdout.write(f"Added {len(cues)} cues. Review the names on the study's Coding tab.")
        else:
            self.stdout.write(join_cues(cues)[0])
