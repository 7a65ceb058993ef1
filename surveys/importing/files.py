"""Survey files going out and coming in: our own JSON, and Qualtrics' .qsf."""

import json
from pathlib import PurePath
from typing import IO

from django.utils.translation import gettext as _
from pydantic import ValidationError

from studies.errors import Refused
from studies.limits import MB, read_limited
from studies.tables.reader import decode_text
from surveys.checking import check, explain, parse_survey
from surveys.definition import Survey
from surveys.importing.loose import text
from surveys.importing.qsf_flow import read_qsf
from surveys.importing.report import Imported, Report

FORMAT = "hybridmarket-survey/1"
MAX_BYTES = 20 * MB


def survey_as_json(name: str, survey: Survey) -> str:
    return (
        json.dumps({"format": FORMAT, "name": name, **survey.as_json()}, indent=2, ensure_ascii=False) + "\n"
    )


def read_survey(file: IO[bytes], filename: str) -> Imported:
    """Tells the two formats apart by what is in the file."""
    content = decode_text(read_limited(file, filename, MAX_BYTES), filename)
    try:
        imported = _read(json.loads(content, strict=False))
    except json.JSONDecodeError as error:
        fault = _("this is not a whole .qsf or JSON file (line %(line)d, column %(column)d: %(cause)s).") % {
            "line": error.lineno,
            "column": error.colno,
            "cause": error.msg,
        }
    except RecursionError:
        fault = _("its parts are nested too deeply.")
    except ValidationError as error:
        fault = explain(error)
    except (Refused, ValueError) as error:
        fault = str(error)
    else:
        imported.name = " ".join(imported.name.split())[:200] or PurePath(filename).stem[:200]
        return imported
    raise Refused(f"{filename}: {fault} " + _("Nothing was imported."))


def _read(content: object) -> Imported:
    if isinstance(content, dict) and "SurveyElements" in content:
        imported = read_qsf(content)
        check(imported.survey)
        return imported
    if not isinstance(content, dict) or content.pop("format", None) != FORMAT:
        raise Refused(
            _(
                "this is neither a Qualtrics survey (in Qualtrics, choose Tools, Import/Export, Export survey) "
                "nor one whose “format” is “%s”."
            )
            % FORMAT
        )
    name, report = text(content.pop("name", "")), Report()
    survey = parse_survey(content)
    for question in survey.questions:
        if question.html:
            question.text = report.clean_html(question.id, question.text)
            question.labels = [report.clean_html(question.id, label) for label in question.labels]
            for option in (*question.choices, *question.rows):
                option.label = report.clean_html(question.id, option.label)
    return Imported(name, survey, report.entries)
