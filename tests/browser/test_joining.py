"""From an invitation to a receipt and a closed study, using the pages."""

from django.urls import reverse
from playwright.sync_api import expect

from markets.admission.models import Entrance
from participants.consent import save_form
from participants.models import Identity, Protocol
from participants.screening import parse_checks
from tests.building import make_event, make_study, owner_of
from tests.joining import finish, sign_up, staff_page


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
    page.wait_for_load_state()


def test_an_invited_person_waits_gets_a_place_is_paid_and_the_study_closes(server, visitor, look):
    study = make_study()
    save_form(
        study,
        "## Terms\n\nYou can stop.",
        None,
        comprehension=parse_checks("May you stop?\n+ I may\n- Never"),
    )
    event = make_event(study, bots_share=0.5)
    Entrance.objects.create(event=event, places=1)
    sign_up(event, "first@example.org", "First Signer", check_0="0")
    Protocol.objects.create(
        study=study, eligibility=parse_checks("Fluent?\n+ Fluent\n- Not yet"), debriefing="Thanks."
    )
    staff, person = visitor(server.url, owner_of(study)), visitor(server.url)

    staff.goto(server.url + staff_page("event_people", event))
    look(staff, "people")
    press(staff, "Approve those ticked")
    press(staff, "Invite people")
    staff.get_by_label("E-mail addresses").fill("second@example.org")
    press(staff, "Make the invitations")
    look(staff, "invitations")
    with staff.expect_download() as links:
        staff.get_by_role("link", name="Download the links").click()
    person.goto(links.value.path().read_text(encoding="utf-8-sig").split(",")[-1].strip())
    press(person, "Continue")
    person.get_by_label("Fluent", exact=True).check()
    look(person, "eligibility")
    press(person, "Join and read the consent form")
    person.get_by_label("I may").check()
    person.get_by_label("I am 18 or older").check()
    person.get_by_label("Your full name").fill("Second Signer")
    look(person, "signing")
    press(person, "Sign and continue")
    expect(person.get_by_text("number 1 in line")).to_be_visible()
    assert Identity.objects.get(name="Second Signer").time_zone

    staff.goto(server.url + staff_page("event_people", event))
    staff.get_by_label("Places").fill("2")
    press(staff, "Save")
    person.wait_for_url("**/lobby/")
    finish(event)
    person.goto(server.url + event.join_url)
    look(person, "debriefing")
    press(person, "Continue to your payout")
    expect(person.locator("[data-total]")).to_have_text("$20.00")

    press(staff, "Payments")
    staff.get_by_label("PayPal").check()
    look(staff, "payments")
    press(staff, "Make the batch")
    look(staff, "batch")
    press(staff, "Mark as paid")
    expect(staff.get_by_text("no receipt was sent")).to_be_visible()
    press(person, "Receipts and payment address")
    person.get_by_text("Receipt for $20.00").click()
    look(person, "your-data")

    staff.goto(server.url + reverse("close_study", args=[study.pk]))
    staff.get_by_label("Type the study's name").fill(study.name)
    press(staff, "Close the study")
    expect(staff.get_by_text("of 2 people are kept")).to_be_visible()
    person.reload()
    expect(person.get_by_role("heading", name="Sign in")).to_be_visible()
