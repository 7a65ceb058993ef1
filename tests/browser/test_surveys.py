from playwright.sync_api import expect

from surveys.models import Response
from tests.building import make_participant, make_study, owner_of


def test_a_survey_is_built_sent_answered_by_keyboard_on_two_devices_and_read(server, visitor, look):
    study = make_study()
    person, staff = make_participant(study), visitor(server.url, owner_of(study))
    staff.goto(f"{server.url}/studies/{study.pk}/surveys/new/")
    staff.get_by_label("Name").fill("Follow-up")
    staff.get_by_role("button", name="Start building").click()

    def add(kind, text):
        staff.get_by_text("Add a question").click()
        staff.get_by_role("link", name=kind, exact=True).click()
        staff.get_by_label("Text", exact=True).fill(text)

    add("Single choice", "Would you trade again?")
    staff.get_by_label("Replace them with a standard scale").select_option(label="Yes or no")
    expect(staff.locator("#preview").get_by_role("radio", name="Yes")).to_be_visible()
    staff.get_by_role("button", name="Save").click()
    add("Probability", "How likely is a profit?")
    staff.get_by_role("button", name="Add a condition").click()
    staff.get_by_label("What is tested").select_option(label="q1: Would you trade again?")
    expect(staff.locator("#preview")).to_contain_text("Shown if q1 is “Yes”")
    look(staff, "survey-editor")
    staff.get_by_role("button", name="Save").click()
    expect(staff.frame_locator("iframe").get_by_role("radio", name="Yes")).to_be_visible()
    staff.get_by_role("link", name="Send by itself").click()
    staff.get_by_role("button", name="Make the link").click()
    link = (
        server.url
        + "/surveys/"
        + staff.get_by_label("Link for participants").input_value().split("/surveys/")[1]
    )

    laptop, phone = visitor(server.url, person.user), visitor(server.url, person.user)
    laptop.goto(link)
    expect(laptop.get_by_role("slider")).to_be_hidden()
    laptop.get_by_role("radio", name="Yes").press("Space")
    expect(laptop.get_by_role("slider")).to_have_attribute("aria-valuetext", "No answer yet")
    expect(laptop.get_by_role("spinbutton")).to_have_value("")
    look(laptop, "survey-page")
    with laptop.expect_response(link):
        laptop.get_by_role("slider").press("End")
    expect(laptop.get_by_text("Saved", exact=True)).to_be_visible()
    phone.goto(link)
    expect(phone.get_by_role("spinbutton")).to_have_value("100")
    phone.get_by_role("spinbutton").press("Enter")
    expect(phone.get_by_text("Thank you")).to_be_visible()
    assert Response.objects.get().answers["q2"] == 1

    staff.get_by_role("link", name="Answers", exact=True).click()
    expect(staff.get_by_role("row", name="Yes 1 100%")).to_be_visible()
