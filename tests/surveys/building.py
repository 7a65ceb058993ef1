"""Surveys for tests, in few words."""

from surveys.administering import administer, new_progress
from surveys.checking import parse_survey
from surveys.instruments import create_instrument
from surveys.knowledge import Setting
from surveys.paging import Sitting
from surveys.sending import send_alone

PAPERS = [
    {"key": key, "title": f"Paper {key}", "text": "A claim.", "link": f"/papers/{key}/"} for key in "ab"
]


def options(*ids):
    return [{"id": each, "label": each.title()} if isinstance(each, str) else each for each in ids]


def ask(id, type="single", **fields):
    if type in ("single", "multiple", "likert", "matrix", "ranking"):
        fields.setdefault("choices", options("yes", "no"))
    return {"id": id, "type": type, "text": f"Question {id}?", **fields}


def block(id, *pages, **fields):
    pages = [{"questions": page if isinstance(page, list) else [page]} for page in pages]
    return {"type": "block", "id": id, "title": id, "pages": pages, **fields}


def when(name, op="selected", **fields):
    return [[{"name": name, "op": op, **fields}]]


def survey_of(*flow):
    return parse_survey({"flow": list(flow)})


def sit(survey, seed=1, items=PAPERS):
    progress = new_progress()
    progress.seed = seed
    return Sitting(survey, Setting(items), progress)


def shown(sitting):
    return [asked.key() for asked in sitting.walk.screen.shown] if sitting.walk.screen else None


def turn(sitting, entries=None):
    """Enter these and continue. Returns the faults, if the page was not accepted."""
    sitting.enter(
        {key: value if isinstance(value, list) else [value] for key, value in (entries or {}).items()}
    )
    if not sitting.advance():
        return {asked.key(): asked.errors for asked in sitting.walk.screen.shown if asked.errors}


def make_instrument(study, *flow):
    return create_instrument(study, "Test survey", survey_of(*flow), by=None)


def make_administration(study, *flow):
    return administer(make_instrument(study, *flow), "Test use", PAPERS)


def make_sent(study, *flow, audience="participants"):
    """A survey sent by itself, and its address."""
    sent = send_alone(make_instrument(study, *flow), "Test use", audience, PAPERS, by=None)
    return sent, f"/surveys/{sent.slug}/"
