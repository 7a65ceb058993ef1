"""Questions that are not claims, for tests."""

import itertools

from markets.bins import even_edges
from markets.models import Question
from markets.specs import QuestionSpec
from tests.building import make_open_event, make_study

_serial = itertools.count(1)


def make_question(study, **fields):
    spec = QuestionSpec(
        **{"key": f"q{next(_serial)}", "title": "Will it rain on the first of May?", **fields}
    )
    spec.check()
    question = Question(study=study)
    question.set_spec(spec)
    question.save()
    return question


def make_category_question(study, categories=("Red", "Green", "Blue"), **fields):
    fields = {"title": "Which team will win?", **fields}
    return make_question(study, kind="category", categories=list(categories), **fields)


def make_number_question(study, low=0, high=20, bins=20, scale="linear", **fields):
    """It has `bins` + 2 outcomes. By default, outcome i is from i - 1 to under i."""
    fields = {"title": "What will May's mean temperature be?", "unit": "°C", **fields}
    edges = even_edges(low, high, bins, scale == "log")
    return make_question(study, kind="number", bin_edges=edges, scale=scale, **fields)


def open_event_on(make, traders=2, also=(), question=None, **fields):
    """An open event whose first market is on `make(study, **question)`."""
    study = make_study()
    questions = [make(study, **(question or {})), *(other(study) for other in also)]
    return make_open_event(traders, study=study, questions=questions, **fields)
