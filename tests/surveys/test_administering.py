import pytest

from surveys.administering import administer, response_of, save_page
from surveys.models import Answer, Response
from surveys.ready_made import pilot_surveys
from tests.building import at_once, make_participant, make_study


@pytest.mark.django_db(transaction=True)
def test_the_same_page_posted_twice_at_once_is_stored_once():
    study = make_study()
    survey, participant = administer(pilot_surveys(study)[0], "Before", []), make_participant(study)
    results = at_once(*[lambda: save_page(response_of(survey, participant), 0, {"position": "Postdoc"})] * 2)
    assert results == [None, None]
    assert (Response.objects.count(), Answer.objects.get().value) == (1, "Postdoc")
