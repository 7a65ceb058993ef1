import io
from dataclasses import replace
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from markets.claims import Claim, read_claims
from markets.question_import import import_claims
from markets.questions import attach_paper, delete_question, revise_question
from studies.errors import Refused
from surveys.ready_made import pilot_surveys
from tests.building import make_event, make_open_event, make_questions, make_study, owner_of
from tests.questions import make_category_question


def claims(text):
    return read_claims(io.BytesIO(text.encode()), "claims.csv")


def test_cells_are_read_as_people_write_them():
    table = claims(
        'ID,DOI,N,P value,Outcome,Rating,Note\na,https://doi.org/10.1/AB,"1,200",p < .001,Replicated,4,x'
    )
    assert table.claims == [
        Claim("a", doi="10.1/ab", sample_size=1200, p_value="< 0.001", extras={"rating": 4})
    ]
    assert table.outcomes == [1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,p_value\na,.04\nb,n.s.", 'claims.csv, row 3: p_value "n.s." is not a number or a bound'),
        ("id\na\na", "already used in row 2"),
        ("id,title\n,x", "row 2: the id is empty"),
        ("id,outcome\na,1\nb,0.4", "row 3: outcome"),
        ("title\nx", "needs a header row with the columns: id"),
    ],
)
def test_a_bad_table_names_the_cause_and_imports_nothing(db, text, message):
    study = make_study()
    with pytest.raises(Refused, match=message):
        import_claims(study, claims(text), by=None)
    assert not study.questions.exists()


def test_a_later_table_adds_outcomes_and_keeps_the_rest(db):
    study = make_study()
    import_claims(study, claims("id,title,year\na,A title,2001"), by=None)
    import_claims(study, claims("id,outcome\na,no"), by=None)
    question = study.questions.get()
    assert (question.as_claim(), question.resolution.outcome) == (Claim("a", title="A title", year=2001), 0)


def test_an_empty_cell_does_not_erase_what_a_known_claim_has(db):
    study = make_study()
    import_claims(study, claims("id,title,year\na,A title,2001"), by=None)
    import_claims(study, claims("id,title,year\na,,2002\nb,Another,"), by=None)
    assert study.questions.get(key="a").as_claim() == Claim("a", title="A title", year=2002)


def test_the_category_that_a_survey_asks_about_keeps_its_place(db):
    study = make_study()
    question = make_category_question(study)
    make_event(study, [question], pre_instrument=pilot_surveys(study)[0])
    spec = question.as_spec()
    revise_question(question, replace(spec, categories=[*spec.categories, "One more"]))
    with pytest.raises(Refused, match="A survey on"):
        revise_question(question, replace(spec, categories=spec.categories[::-1]))
    assert study.questions.get().categories == [*spec.categories, "One more"]


def test_a_claim_that_was_traded_on_cannot_change(db):
    event, _ = make_open_event()
    with pytest.raises(Refused, match="has been traded on"):
        import_claims(event.study, claims(f"id,claim\n{event.questions[0].key},Something else"), by=None)


def test_only_a_pdf_is_taken_as_a_paper(db):
    [question] = make_questions(make_study(), 1)
    with pytest.raises(Refused, match="not a PDF"):
        attach_paper(question, SimpleUploadedFile("paper.pdf", b"<html>"), by=None)
    attach_paper(question, SimpleUploadedFile("paper.pdf", b"%PDF-1.4 whole"), by=None)
    assert question.paper.read() == b"%PDF-1.4 whole"


def test_a_paper_leaves_the_disk_with_the_last_question_that_has_it(transactional_db):
    study = make_study()
    question, copy = make_questions(study)
    paths = []
    for text in (b"%PDF-1.4 wrong", b"%PDF-1.4 right"):
        attach_paper(question, SimpleUploadedFile("paper.pdf", text), by=None)
        paths.append(Path(question.paper.path))
    assert [path.exists() for path in paths] == [False, True]
    copy.paper = question.paper.name
    copy.save()
    delete_question(question, owner_of(study))
    assert paths[1].exists()
    delete_question(copy, owner_of(study))
    assert not paths[1].exists()


def test_correcting_many_claims_takes_no_more_queries_than_correcting_few(db):
    def queries(count):
        study = make_study()
        for title, outcome in (("Old", 0), ("New", 1)):
            table = claims(
                "id,title,outcome\n" + "".join(f"c{n},{title} {n},{outcome}\n" for n in range(count))
            )
            with CaptureQueriesContext(connection) as made:
                import_claims(study, table, by=None)
        kept = study.questions.order_by("pk").values_list("title", "resolution__outcome")
        assert list(kept) == [(f"New {n}", 1) for n in range(count)]
        assert study.audit_trail.filter(action="question resolved").count() == count
        return len(made)

    assert queries(40) == queries(2)
