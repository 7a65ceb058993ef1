import pytest
from django.test import Client
from django.urls import reverse

from studies.links import first_researcher_link, invite_staff
from studies.models import Study, User
from tests.building import client_for, make_event, make_staff, make_study, make_user, owner_of

pytestmark = pytest.mark.django_db

ACCOUNT = {"email": "new@example.org", "password": "a long test password"}
STUDY = {"name": "Mine", "currency": "usd", "time_zone": "UTC"}


def test_the_first_researchers_link_works_once_and_only_when_posted(client):
    link = first_researcher_link()
    assert client.get(link).status_code == client.head(link).status_code == 200
    client.post(link, ACCOUNT)
    client.post(reverse("new_study"), STUDY)
    assert owner_of(Study.objects.get()).email == ACCOUNT["email"]
    assert Client().post(link, {**ACCOUNT, "email": "late@example.org"}).status_code == 410
    assert first_researcher_link() is None


def test_signing_up_never_lets_anyone_create_a_study(client):
    client.post(reverse("account_signup"), {"email": "a@example.org", "password1": ACCOUNT["password"]})
    assert User.objects.count() == 1
    assert client.post(reverse("new_study"), STUDY).status_code == 403


def test_an_invitation_gives_one_role_in_one_study(client):
    study, other = make_study(), make_study()
    client.post(invite_staff(study, "analyst", by=owner_of(study)), ACCOUNT)
    assert client.get(reverse("events", args=[study.pk])).status_code == 200
    assert client.get(reverse("new_event", args=[study.pk])).status_code == 403
    assert client.get(reverse("events", args=[other.pk])).status_code == 404
    assert client.get(reverse("new_study")).status_code == 403


def test_an_event_cannot_be_reached_through_another_study():
    event, mine = make_event(), make_study()
    assert client_for(owner_of(mine)).get(reverse("event", args=[mine.pk, event.pk])).status_code == 404
    assert client_for(make_user()).get(event.get_absolute_url()).status_code == 404


def test_the_last_owner_cannot_be_removed():
    study = make_study()
    make_staff(study, "coder")
    client = client_for(owner_of(study))
    for member in study.staff.all():
        client.post(reverse("remove_staff", args=[study.pk, member.pk]))
    assert list(study.staff.values_list("role", flat=True)) == ["owner"]


def test_an_owner_who_steps_down_is_not_sent_to_a_page_that_they_have_lost(db):
    study = make_study()
    leaving = study.staff.create(user=make_user(), role="owner")
    address = reverse("remove_staff", args=[study.pk, leaving.pk])
    assert client_for(leaving.user).post(address, follow=True).status_code == 200
    assert study.staff.count() == 1
