import pytest

from surveys.administering import administer, answering, response_of
from surveys.models import Response
from surveys.reading import answers_of, beliefs, instrument_as_markdown, knew_result, open_answers
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from tests.building import at_once, make_participant, make_study
from tests.surveys.building import PAPERS


@pytest.mark.django_db(transaction=True)
def test_the_same_page_posted_twice_at_once_is_stored_once():
    study = make_study()
    survey, participant = administer(pilot_surveys(study)[0], "Before", PAPERS), make_participant(study)

    def post():
        with answering(response_of(survey, participant)) as sitting:
            if sitting.is_on("0:about"):
                sitting.enter({"position": ["4"]})
                return sitting.advance()
        return False

    assert sorted(at_once(post, post)) == [False, True]
    assert (Response.objects.get().pages_done, Response.objects.get().answers["position"]) == (1, "4")


def test_other_apps_read_beliefs_prior_knowledge_and_words(db):
    study = make_study()
    before, after = (administer(each, each.name, PAPERS) for each in pilot_surveys(study))
    person = make_participant(study)
    answer_survey(before, person, {("probability", "a"): 0.57, ("probability", "b"): 0})
    answer_survey(
        after, person, {"strategy": "By feel", ("knew_result", "a"): "no", ("knew_result", "b"): "yes"}
    )
    assert beliefs(before) == {(person.pk, "a"): 0.57, (person.pk, "b"): 0}
    assert knew_result(after) == {(person.pk, "b")}
    assert [each.answer for each in answers_of(person)] == ["57%", "0%", "By feel", "No", "Yes"]
    assert [(each.participant_id, each.text) for each in open_answers(study)] == [(person.pk, "By feel")]
    assert "- Sample size" in instrument_as_markdown(after.instrument)
