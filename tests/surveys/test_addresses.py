from django.urls import reverse

from studies.exporting import export_tables
from surveys.checking import parse_survey
from surveys.exports import wide_tables
from surveys.instruments import create_instrument
from surveys.models import Audience
from surveys.scripting import answer_survey
from surveys.sending import send_alone
from tests.building import client_for, make_participant, make_staff, make_study, owner_of

ADDRESS = "marker@example.org"


def test_an_answer_that_is_an_address_reaches_no_analysts_page_and_no_table(db):
    study = make_study()
    owner, question = (
        owner_of(study),
        {"id": "mail", "type": "short_text", "text": "Address?", "is_email": True},
    )
    survey = parse_survey({"flow": [{"type": "block", "id": "all", "pages": [{"questions": [question]}]}]})
    sent = send_alone(create_instrument(study, "S", survey, owner), "S", Audience.PARTICIPANTS, [], owner)
    assert answer_survey(sent, make_participant(study), {"mail": ADDRESS}).answers == {"mail": ADDRESS}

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
