import io
import json
from collections import Counter
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from markets.forecastbench import read_forecastbench
from markets.question_import import import_forecastbench, import_questions, questions_from
from markets.question_table import ALIASES
from studies.errors import Refused
from studies.tables.reader import read_table
from tests.building import client_for, make_event, make_study, owner_of
from tests.questions import make_category_question, make_question, open_event_on

pytestmark = pytest.mark.django_db

TABLE = """ID,Question,Categories,Low,High,Bins,Scale,Unit,Closes,Prior,Outcome
rain,Will it rain?,,,,,,,2030-07-01 12:00,30%,yes
team,Who wins?,Red | NA | Blue,,,,,,,2;1;1,na
cases,How many cases?,,10,"10,000.0",3,Log,cases,,,250
"""
MARKET = {
    "id": "a",
    "source": "manifold",
    "question": "Will it?",
    "freeze_datetime_value": "0.8",
    "url": "N/A",
}


def load(study, text):
    table = read_table(io.BytesIO(text.encode()), "q.csv", ["id"], ALIASES)
    return import_questions(study, questions_from(study, table), None)


def bench(questions, resolutions=None):
    def file(**parts):
        return io.BytesIO(json.dumps({"forecast_due_date": "2025-10-26", **parts}).encode())

    return read_forecastbench(
        file(questions=questions), "q.json", resolutions and file(resolutions=resolutions), "r.json"
    )


def test_a_table_of_every_kind_is_previewed_and_then_imported():
    study = make_study(time_zone="America/New_York")
    client, url = client_for(owner_of(study)), f"/studies/{study.pk}/questions/import/other/"
    preview = client.post(
        url, {"table": SimpleUploadedFile("q.csv", TABLE.encode())}, headers={"HX-Request": "1"}
    )
    assert "New questions: 3" in preview.text and not study.questions.exists()
    client.post(url, {"table": SimpleUploadedFile("q.csv", TABLE.encode())})
    rain, team, cases = study.questions.order_by("pk")
    assert (rain.kind, rain.prior, rain.closes_at) == (
        "yes_no",
        [0.7, 0.3],
        datetime(2030, 7, 1, 16, tzinfo=UTC),
    )
    assert (team.prior, cases.bin_edges) == ([0.5, 0.25, 0.25], [10, 100, 1000, 10000])
    outcomes = [str(question.resolution) for question in (rain, team, cases)]
    assert outcomes == ["Yes", "NA", "250 cases (100 to under 1000 cases)"]


@pytest.mark.parametrize(
    ("columns", "cells", "cause"),
    [
        ("kind", "maybe", 'row 2: kind "maybe" is not'),
        ("kind", "number", "needs low and high"),
        ("categories", "A|a", "same name"),
        ("categories,outcome", "A|B,C", "not one of the categories"),
        ("low,high", "5,1", "low must be less"),
        ("low,high,scale", "0,10,log", "above zero"),
        ("low,high,bins", "0,1,1001", "between 1 and 1,000"),
        ("low,high", '1,"1,200"', "could mean"),
        ("edges", "1;3;2", "larger than the one before"),
        ("prior", "65", "not a probability"),
        ("url", "javascript:x", "https://"),
        ("closes", "01/02/2030", "could mean"),
        ("begins,closes", "2030-02-01,2030-01-01", "closes before it begins"),
    ],
)
def test_a_bad_row_names_its_cause(columns, cells, cause):
    study = make_study()
    with pytest.raises(Refused, match=cause):
        load(study, f"id,question,{columns}\nq,Why?,{cells}")
    assert not study.questions.exists()


def test_a_later_table_adds_outcomes_but_cannot_reword_what_was_traded():
    event, _ = open_event_on(make_question, 1, question={"key": "q"})
    with pytest.raises(Refused, match="has been traded on"):
        load(event.study, "id,question\nq,Something else?")
    load(event.study, "id,outcome\nq,annulled")
    assert str(event.questions[0].resolution) == "Annulled"
    assert set(event.markets.values_list("closed_tick", flat=True)) == {0}


def test_new_categories_reach_an_unopened_event_and_keep_the_outcomes_meaning():
    study = make_study()
    question = make_category_question(study, key="q")
    load(study, "id,outcome\nq,Blue")
    event = make_event(study, [question])
    load(study, "id,categories,prior\nq,Blue|Red|Green|Other,1;1;1;1")
    market = event.markets.first()
    assert (market.shares, market.prior, str(market.question.resolution)) == ([0] * 4, [0.25] * 4, "Blue")
    with pytest.raises(Refused, match="no longer be one of its answers"):
        load(study, "id,categories\nq,A|B|C|D")


def test_a_number_is_added_by_hand_and_its_form_saves_it_unchanged():
    study = make_study()
    client, base = client_for(owner_of(study)), f"/studies/{study.pk}/questions"
    fields = {
        "id": "d",
        "question": "Effect size?",
        "low": "-0,5",
        "high": "1.5",
        "bins": "6",
        "scale": "linear",
    }
    assert "must be 8 weights" in client.post(f"{base}/new/?kind=number", fields | {"prior": "1;2"}).text
    client.post(f"{base}/new/?kind=number", fields | {"prior": "0 to 0.6"})
    question = study.questions.get()
    form = client.get(f"{base}/{question.pk}/edit/").context["form"]
    assert (
        client.post(f"{base}/{question.pk}/edit/", {f.name: f.value() or "" for f in form}).status_code == 302
    )
    assert study.questions.get().as_spec() == question.as_spec() and question.bin_edges[:2] == [-0.5, -0.1667]


def test_a_claim_takes_a_prior_from_its_table_or_its_form():
    study = make_study()
    client, base = client_for(owner_of(study)), f"/studies/{study.pk}/questions"
    client.post(f"{base}/import/", {"table": SimpleUploadedFile("c.csv", b"id,prior\na,0.4")})
    client.post(f"{base}/new/", {"id": "b", "title": "A paper", "p_value": "< .05", "prior": "25%"})
    first, second = study.questions.order_by("pk")
    assert (first.prior, first.as_claim().extras, second.prior) == ([0.6, 0.4], {}, [0.75, 0.25])


def test_the_real_forecastbench_set_gives_its_known_counts(shared):
    folder = shared / "data" / "forecastbench"
    with (
        (folder / "2025-10-26-llm.json").open("rb") as questions,
        (folder / "2025-10-26_resolution_set.json").open("rb") as resolutions,
    ):
        found = read_forecastbench(questions, "questions.json", resolutions, "resolutions.json")
    assert Counter(entry.outcome for entry in found.entries if entry.is_market) == {None: 138, 0: 94, 1: 18}
    assert len({(entry.source, entry.source_id) for entry in found.entries}) == 500
    assert not any("_date}" in entry.spec.title + entry.spec.criteria for entry in found.entries)
    study = make_study()
    assert len(import_forecastbench(study, found, None, with_series=False, opens_at_crowd=True).added) == 250
    assert study.questions.get(key="metaculus-7994").prior == [0.2, 0.8]
    assert study.questions.filter(outcome_is_public=True).count() == 112


def test_a_crowds_later_probability_is_not_an_outcome_and_outcomes_can_come_later():
    study, row = make_study(), {"id": "a", "source": "manifold", "resolved_to": 1.0}
    for resolved in (False, True):
        found = bench([MARKET, {**MARKET, "id": ["a", "b"]}], [{**row, "resolved": resolved}])
        assert import_forecastbench(study, found, None, False, False).outcomes == resolved
    question = study.questions.get()
    assert (question.prior, question.url, question.resolution.outcome, len(found.skipped)) == (None, "", 1, 1)
    assert question.outcome_is_public


@pytest.mark.parametrize(
    ("questions", "cause"),
    [
        ("text", "not a ForecastBench file"),
        ([{"id": "a"}], "question 1: it needs"),
        ([MARKET, MARKET], "question 2: .* used twice"),
        ([{**MARKET, "market_info_close_datetime": "soon"}], '"soon" is not a date'),
    ],
)
def test_a_bad_forecastbench_file_names_its_cause(questions, cause):
    with pytest.raises(Refused, match=cause):
        bench(questions)


def test_a_background_in_html_becomes_markdown():
    html = '<div><b>See</b> <a href="https://example.org/a" target="_blank">this</a>:</div><ul><li>x <5</li></ul>'
    [entry] = bench([{**MARKET, "background": html}]).entries
    assert entry.spec.background == "See [this](<https://example.org/a>):\n\n- x <5"


@pytest.mark.parametrize(("low", "edges"), [("0,5", [0.5, 12000]), ("0.5", [0.5, 12])])
def test_the_tables_own_decimals_say_what_a_point_means(low, edges):
    [question] = load(make_study(), f"id;question;low;high;bins\nq;How many?;{low};12.000;1").added
    assert question.bin_edges == edges
