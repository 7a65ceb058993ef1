import pytest
from django.urls import reverse

from participants.retention import close_study
from studies.exporting import export_tables
from surveys.checking import parse_survey
from surveys.exports import wide_tables
from surveys.instruments import create_instrument
from surveys.models import Audience
from surveys.scripting import answer_survey
from surveys.sending import send_alone
from tests.building import client_for, make_participant, make_staff, make_study, owner_of

ADDRESS = "marker@example.org"


@pytest.fixture
def sent(db):
    study = make_study()
    owner, question = (
        owner_of(study),
        {"id": "mail", "type": "short_text", "text": "Address?", "is_email": True},
    )
    survey = parse_survey({"flow": [{"type": "block", "id": "all", "pages": [{"questions": [question]}]}]})
    sent = send_alone(create_instrument(study, "S", survey, owner), "S", Audience.PARTICIPANTS, [], owner)
    assert answer_survey(sent, make_participant(study), {"mail": ADDRESS}).answers == {"mail": ADDRESS}
    return sent


def test_a_manager_sees_the_address_on_the_record_until_the_study_closes(sent):
    study = sent.instrument.study
    url = reverse("survey_person", args=[study.pk, sent.pk, 1])
    assert ADDRESS not in client_for(make_staff(study, "analyst")).get(url).text
    assert not study.audit_trail.filter(action="identities viewed").exists()
    assert ADDRESS in client_for(make_staff(study, "manager")).get(url).text
    assert study.audit_trail.filter(action="identities viewed").count() == 1
    close_study(study, owner_of(study))
    assert ADDRESS not in str(sent.responses.values().get())


def test_an_answer_that_is_an_address_reaches_no_analysts_page_and_no_table(sent):
    study = sent.instrument.study
    analyst = client_for(make_staff(study, "analyst"))
    pages = [
        analyst.get(reverse(name, args=[study.pk, sent.pk]), {"cell": "mail"}).text
        for name in ("survey_results", "survey_words")
    ]
    tables = str(
        [
            list(table.rows(study, table.columns))
            for table in [*export_tables(), *wide_tables(study)]
            if table.name.startswith("survey")
        ]
    )
    for text in (*pages, tables):
        assert "[address withheld]" in text and ADDRESS not in text
