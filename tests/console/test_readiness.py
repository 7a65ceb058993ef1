"""The study's checklist, and the check before opening."""

from dataclasses import replace

import pytest

from console.checklist import checklist, current_event
from console.readiness import check_before_opening
from markets.claims import Claim, read_claims_at
from markets.lifecycle import close_event, open_event
from markets.models import Question
from markets.seating import join_event
from participants.consent import save_form
from participants.enrolment import enrol
from studies.models import Study
from tests.building import client_for, make_event, make_questions, make_seat, make_study, make_user, owner_of

pytestmark = pytest.mark.django_db


def test_the_checklist_points_at_the_next_thing_to_do():
    study = Study.objects.create(name="New", is_practice=True)

    def next_task():
        return [task.label for task in checklist(study, current_event(study)) if task.is_next]

    assert next_task() == ["Write the consent form"]
    save_form(study, "You agree.", by=None)
    assert next_task() == ["Add the questions"]
    questions = make_questions(study)
    assert next_task() == ["Attach the papers"]
    event = make_event(study, questions)
    assert next_task() == ["Bring in the participants"]
    make_seat(event)
    open_event(event, by=None)
    assert next_task() == ["Run the event"]
    close_event(event, by=None)
    assert next_task() == ["Record the outcomes and settle"]


def test_the_check_lists_missing_papers_claims_the_bots_avoid_and_unfinished_consents(shared):
    study = make_study()
    fine, known, blank = questions = make_questions(study, 3)
    known.set_claim(replace(read_claims_at(shared / "data/claims/train.csv").claims[0], title="Seen before"))
    blank.set_claim(Claim(id="blank"))
    known.save()
    blank.save()
    Question.objects.filter(pk=fine.pk).update(paper="papers/some.pdf")
    event = make_event(study, questions, bots_share=0.5)
    make_seat(event)
    join_event(event, enrol(study, make_user()))
    found = {each.if_not: [item.text for item in each.items] for each in check_before_opening(event)}
    assert found["No paper is attached"] == ["Seen before", "blank"]
    assert found["The bots were trained on these papers, so they will stay out"] == ["Seen before"]
    assert found["The bots will not trade"] == ["blank"]
    assert found["Still to sign the current consent form"] == ["Participant 2"]
    assert "Still to sign" in client_for(owner_of(study)).get(event.get_absolute_url()).text


def test_example_claims_are_added_once_and_marked_as_public():
    study = make_study()
    client = client_for(owner_of(study))
    for _ in range(2):
        client.post(f"{study.get_absolute_url()}examples/")
    assert list(study.questions.values_list("outcome_is_public", flat=True)) == [True] * 4
