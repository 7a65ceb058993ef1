import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from studies.exporting import Privacy
from studies.models import Role
from surveys.administering import decline_rest
from surveys.comparing import answers_by_person, compare, matching_cells
from surveys.exports import LONG, erase_answers, wide_tables
from surveys.reading import cells_in
from surveys.scripting import answer_survey
from surveys.summaries import by_question, summarise
from surveys.tables.records import records_of
from tests.building import client_for, make_participant, make_staff, make_study, owner_of
from tests.surveys.building import ask, block, make_administration, options, when

pytestmark = pytest.mark.django_db


def download(administration, table):
    client = client_for(owner_of(administration.instrument.study))
    reply = client.get(f"{administration.get_absolute_url()}download/{table}/")
    return list(csv.DictReader(io.StringIO(b"".join(reply).decode("utf-8-sig"))))


def answered(administration, *scripts, **options):
    study = administration.instrument.study
    return [answer_survey(administration, make_participant(study), script, **options) for script in scripts]


def test_the_tables_keep_every_reason_for_a_missing_answer_apart():
    hidden = ask("n", "number", show_if=when("a", choice="yes"))
    survey = make_administration(make_study(), block("b", ask("a"), hidden, ask("z")))
    answered(survey, {"a": "yes", "n": -3}, {"a": "yes"}, {"a": "no"})
    _, declined, left, erased, _ = answered(survey, *[{"a": "yes"}] * 4, {"a": "no"}, finish=False)
    decline_rest(declined)
    left.participant.withdrawn_at = timezone.now()
    left.participant.save()
    erase_answers(erased.participant)
    reasons = ["skipped", "not_shown", "not_reached", "declined", "withdrawn", "withdrawn", "not_shown"]

    wide = download(survey, "wide")
    assert [row["n"] for row in wide] == ["-3", *reasons]
    assert [row["a"] for row in wide[5:7]] == ["1", "withdrawn"]
    assert [row["status"] for row in download(survey, "long") if row["question"] == "n"] == [
        "answered",
        *reasons,
    ]
    codebook = {row["variable"]: row for row in download(survey, "codebook")}
    assert set(codebook) == {*wide[0], *reasons}
    assert (codebook["a"]["values"], codebook["n"]["shown_if"]) == ("1 = Yes; 2 = No", "a is “Yes”")


def test_only_people_s_own_words_are_free_text_and_they_stay_text():
    study = make_study()
    choices = options(
        "x", {"id": "o", "label": "O", "other": True, "code": -9}, {"id": "h", "label": "H", "show_if": []}
    )
    copied = {"type": "field", "id": "f", "name": "copy", "value": "{answer.t}"}
    survey = make_administration(
        study, block("b", [ask("m", "multiple", choices=choices), ask("t", "long_text")]), copied
    )
    answered(survey, {"m": ["o"], "m~o": "marker one", "t": "=marker()"})
    for table in (LONG, *wide_tables(study)):
        closed = [column for column in table.columns if column.privacy != Privacy.FREE_TEXT]
        assert "marker" in str(list(table.rows(study, table.columns)))
        assert "marker" not in str(list(table.rows(study, closed)))
    assert [row["text"] for row in download(survey, "long")] == ["", "marker one", "'=marker()"]
    [row] = download(survey, "wide")
    assert [row[name] for name in ("m_x", "m_o", "m_h", "t", "order_choices_m")] == [
        "0",
        "1",
        "not_shown",
        "'=marker()",
        "x|o",
    ]


def test_summaries():
    questions = [
        ask("p", "probability"),
        ask("m", "multiple"),
        ask("r", "ranking"),
        ask("c", expected=["no"]),
    ]
    survey = make_administration(make_study(), block("b", questions))
    answered(
        survey,
        {"p": 0.3, "m": ["yes", "no"], "r": ["no", "yes"], "c": "no"},
        {"p": 0.7, "m": ["yes"], "r": ["no", "yes"], "c": "yes"},
        {"p": 1, "r": ["yes", "no"]},
    )
    records = list(records_of(survey.responses.all()))
    p, m, r, _ = summarise(by_question(cells_in(survey)), records)
    assert [bar.count for bar in p.parts[0].bars] == [0, 0, 0, 1, 0, 0, 0, 1, 0, 1]
    assert p.parts[0].figures[:3] == [("Mean", "66.7%"), ("SD", "35.1%"), ("Median", "70.0%")]
    assert ([bar.share for bar in m.parts[0].bars], m.counts) == ([1, 0.5], [("answered", 2), ("skipped", 1)])
    assert [(bar.label, bar.note) for bar in r.parts[0].bars] == [
        ("No", "mean place 1.33"),
        ("Yes", "mean place 1.67"),
    ]
    client = client_for(owner_of(survey.instrument.study))
    assert client.get(survey.get_absolute_url()).context["failed"] == 2
    assert client.get(survey.get_absolute_url() + "?attentive").context["total"] == 1


def test_before_and_after_pair_the_same_person_and_paper():
    study = make_study()
    before, after = (
        make_administration(
            study, block("b", [ask("p", "probability"), ask("q1", text=text)], repeat={"over": "papers"})
        )
        for text in ("One thing", "Another")
    )
    people = [make_participant(study) for _ in range(4)]
    for person, first, second in zip(people, (0.2, 0.5, 0.6, 0.9), (0.3, 0.7, 0.6, None), strict=True):
        answer_survey(before, person, {"p@a": first})
        answer_survey(after, person, {"p@a": second, "p@b": 0.1})
    pairs = matching_cells(before, after)
    assert [first.key for first, _ in pairs] == ["p@a", "p@b"]
    result = compare(*pairs[0], answers_by_person(before), answers_by_person(after))
    assert result.counts == {"rose": 2, "fell": 0, "changed": 2, "same": 1}
    # The changes are .1, .2 and 0: a mean of .1, a deviation of .1, and t = 4.303.
    assert result.interval == pytest.approx((0.1 - 0.2484, 0.1 + 0.2484), abs=1e-4)
    client = client_for(owner_of(study))
    assert "-14.8 to +34.8" in client.get(f"{after.get_absolute_url()}comparison/?with={before.pk}").text
    assert (
        "2,p,,a,0.5,0.7,0.2"
        in b"".join(client.get(f"{after.get_absolute_url()}download/changes/?with={before.pk}")).decode()
    )


def test_query_counts_do_not_grow_with_respondents_and_finance_sees_no_answers():
    study = make_study()
    survey = make_administration(
        study, block("b", [ask("a"), ask("t", "long_text"), ask("g", "matrix", rows=options("r"))])
    )
    client, finance = client_for(owner_of(study)), client_for(make_staff(study, Role.FINANCE))
    urls = [
        survey.get_absolute_url() + end
        for end in ("", "people/", "people/1/", "words/?cell=t", "download/long/", "download/wide/")
    ]

    def queries(more_people):
        answered(survey, *[{"a": "yes", "t": "Words", "g.r": "no"}] * more_people)
        with CaptureQueriesContext(connection) as captured:
            assert {client.get(url).status_code for url in urls} == {200}
        return len(captured)

    assert queries(1) == queries(4)
    assert {finance.get(url).status_code for url in urls} == {403}
