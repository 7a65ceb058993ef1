import json

from playwright.sync_api import expect

from tests.building import make_event, make_study, owner_of


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_a_bare_list_of_addresses_invites_its_first_person_too(live_server, visitor, look):
    event = make_event()
    page = visitor(live_server.url, owner_of(event.study))
    page.goto(f"{live_server.url}{event.get_absolute_url()}people/invite/table/")
    page.get_by_label("Table").set_input_files(file("list.csv", "one@example.org\ntwo@example.org\n"))
    page.get_by_label("one@example.org").select_option("email")
    expect(page.get_by_text("People to be invited: 2.")).to_be_visible()
    look(page, "import-no-header")
    assert not event.applications.exists()
    with page.expect_navigation():
        page.get_by_role("button", name="Import").click()
    assert sorted(event.study.identities.values_list("email", flat=True)) == [
        "one@example.org",
        "two@example.org",
    ]


def test_a_forecastbench_set_is_previewed_before_it_is_kept(live_server, visitor, look):
    study = make_study()
    page = visitor(live_server.url, owner_of(study))
    page.goto(f"{live_server.url}/studies/{study.pk}/questions/import/forecastbench/")
    page.get_by_label("Question set").set_input_files(file("empty.json", ""))
    expect(page.get_by_text("The submitted file is empty")).to_be_visible()
    page.get_by_label("Question set").set_input_files(file("set.json", "{"))
    expect(page.get_by_text("set.json is not JSON")).to_be_visible()
    questions = [{"id": "a", "source": "manifold", "question": "Will it rain?"}]
    page.get_by_label("Question set").set_input_files(file("set.json", json.dumps({"questions": questions})))
    expect(page.get_by_role("cell", name="Will it rain?")).to_be_visible()
    look(page, "import-forecastbench")
    assert not study.questions.exists()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("link", name="Will it rain?")).to_be_visible()
