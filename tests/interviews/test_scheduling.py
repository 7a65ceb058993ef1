from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from interviews.models import Interview
from interviews.scheduling import add_slots, book, complete, free_slots, invite, ready_made_guide
from participants.consent import set_opt_ins
from participants.models import Letter, OptIn
from participants.withdrawal import withdraw
from studies.errors import Refused
from studies.models import Role
from tests.building import (
    at_once,
    client_for,
    make_open_event,
    make_participant,
    make_staff,
    make_study,
    order,
    owner_of,
    tick,
)


def guide_with_slots(study, count=2):
    guide = ready_made_guide(study)
    guide.save()
    add_slots(
        guide, owner_of(study), timezone.now() + timedelta(days=1), count, meeting_url="https://example.org/j"
    )
    return guide


def test_from_an_invitation_to_the_fee(db, settings):
    settings.EMAIL_URL = "configured"
    event, [seat] = make_open_event(traders=1)
    order(seat)
    tick(event)
    study, person = event.study, seat.participant
    unwilling = make_participant(study, opt_ins=[OptIn.QUOTING])
    guide, staff = guide_with_slots(study), client_for(make_staff(study, Role.INTERVIEWER))
    staff.post(
        reverse("invite_to_interview", args=[study.pk, guide.pk]), {"participant": [person.pk, unwilling.pk]}
    )
    interview = Interview.objects.get()
    own, url = client_for(person.user), reverse("my_interview", args=[interview.pk])
    assert (
        url in own.get(reverse("home")).text and url in Letter.objects.filter(participant=person).last().body
    )
    assert client_for(unwilling.user).get(url).status_code == 404
    assert "example.org/j" not in own.get(url).text

    own.post(url, {"slot": free_slots(guide).last().pk})
    assert "example.org/j" in own.get(url).text and "BEGIN:VEVENT" in Letter.objects.latest("pk").calendar
    page = staff.get(interview.get_absolute_url()).text
    assert "Test Signature" in page and "Bought 1: Replicated" in page and 'class="up"' in page
    for role in (Role.CODER, Role.ANALYST, Role.MANAGER):
        assert client_for(make_staff(study, role)).get(interview.get_absolute_url()).status_code == 403

    guide.fee_micros = 1
    guide.save()
    for _ in range(2):
        staff.post(interview.get_absolute_url(), {"notes": "Went well", "action": "complete"})
    assert list(person.pay_lines.values_list("kind", "amount_micros")) == [("interview", 20_000_000)]
    assert Interview.objects.get().notes == "Went well"


def test_two_people_cannot_take_one_slot_and_a_fee_is_owed_once(transactional_db):
    study = make_study()
    guide = guide_with_slots(study, 1)
    invite(guide, [make_participant(study).pk for _ in range(2)], by=None)
    slot = guide.slots.get()
    results = at_once(*(lambda each=each: book(each, slot.pk) for each in Interview.objects.all()))
    assert sorted(type(each).__name__ for each in results) == ["NoneType", "Refused"]
    assert at_once(*[lambda: complete(Interview.objects.get(slot=slot), by=None)] * 2) == [None, None]
    assert Interview.objects.get(slot=slot).participant.pay_lines.count() == 1


def test_withdrawing_frees_the_slot_and_taking_back_the_opt_in_hides_the_name(db):
    study = make_study()
    guide, people = guide_with_slots(study, 1), [make_participant(study) for _ in range(2)]
    invite(guide, [person.pk for person in people], by=None)
    book(people[0].interviews.get(), guide.slots.get().pk)
    withdraw(people[0], erase=False)
    assert free_slots(guide).count() == 1
    set_opt_ins(people[1], [])
    with pytest.raises(Refused, match="agrees to be asked"):
        book(people[1].interviews.get(), guide.slots.get().pk)
    page = client_for(owner_of(study)).get(people[1].interviews.get().get_absolute_url()).text
    assert "Test Signature" not in page and "Do not record" in page


def test_slots_may_not_overlap_and_only_a_manager_sets_the_fee(db):
    study = make_study()
    guide = guide_with_slots(study)
    with pytest.raises(Refused, match="overlap"):
        add_slots(guide, owner_of(study), guide.slots.earliest("pk").starts_at + timedelta(minutes=45), 1)
    fields = {"name": "Second", "minutes": 20, "topics": "Why?", "fee_micros": "999"}
    for role, fee in ((Role.INTERVIEWER, 20_000_000), (Role.MANAGER, 999_000_000)):
        client_for(make_staff(study, role)).post(reverse("edit_guide", args=[study.pk, guide.pk]), fields)
        guide.refresh_from_db()
        assert (guide.name, guide.fee_micros) == ("Second", fee)
