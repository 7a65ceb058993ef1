import io

from playwright.sync_api import expect

from interviews.exchange.reading import read_project
from tests.building import make_participant, make_study, owner_of
from tests.interviews.building import coded

VTT = (
    "\ufeffWEBVTT\r\n\r\n00:00:01.000 --> 00:00:02.000\r\nIda Asker: Hello 👩‍🔬 Bo, why?\r\n\r\n"
    "00:00:03.000 --> 00:00:09.000\r\nBo Test: Well 😅😅 I bet against it, as n < 24. "
    "The <b>journal</b> mattered too.\r\n"
)
EDGES_OF = """words => {
  const walker = document.createTreeWalker(document.getElementById("speech"), NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(words));
  const range = new Range(), at = walker.currentNode.data.indexOf(words);
  range.setStart(walker.currentNode, at);
  range.setEnd(walker.currentNode, at + words.length);
  const { left, right, top, height } = range.getBoundingClientRect();
  return [left, right, top + height / 2];
}"""


def drag_over(page, words):
    left, right, middle = page.evaluate(EDGES_OF, words)
    page.mouse.move(left + 1, middle)
    page.mouse.down()
    page.mouse.move(right - 1, middle, steps=3)
    page.mouse.up()


def test_words_coded_by_mouse_and_keyboard_survive_a_reload_and_a_round_trip(server, visitor, look):
    study = make_study()
    make_participant(study, name="Bo Test")
    page = visitor(server.url, owner_of(study))
    page.goto(f"{server.url}/studies/{study.pk}/coding/add/")
    page.get_by_label("Who was interviewed?").select_option(label="Participant 1")
    page.get_by_label("File").set_input_files(
        {"name": "t.vtt", "mimeType": "text/vtt", "buffer": VTT.encode()}
    )
    page.get_by_role("button", name="Next").click()
    look(page, "review-names")
    page.get_by_role("button", name="release to coders").click()
    page.wait_for_load_state()
    status, keys = page.locator("#status"), page.keyboard

    drag_over(page, "bet against it")
    page.get_by_role("combobox").fill("doubt")
    page.get_by_role("option", name="New code: “doubt”").click()
    expect(status).to_have_text("Coded as doubt.")

    # The same words again, then an excerpt that overlaps them, all from the keyboard.
    keys.press("Enter")
    keys.type("Fiabilité & <n>\n")
    expect(status).to_have_text("Coded as Fiabilité & <n>.")
    for key in ["ArrowRight", "ArrowLeft", "ArrowLeft", *["Shift+ArrowRight"] * 13, "2"]:
        keys.press(key)
    expect(page.locator("#excerpts > li")).to_have_count(2)
    for key in ("ArrowRight", "ArrowRight", "s", "x", "Backspace", "1"):
        keys.press(key)
    expect(page.locator("#excerpts > li")).to_have_count(3)
    keys.press("Control+z")
    expect(page.locator("#excerpts > li")).to_have_count(2)
    keys.press("m")
    keys.type("Ask which journal")
    page.get_by_role("button", name="Save the memo").click()
    expect(page.locator("#excerpts > li").last).to_contain_text(
        "“The journal mattered too.”Ask which journal"
    )

    page.reload()
    expect(page.locator("#speech mark")).to_have_text(
        ["bet against ", "it", ", as n < 24", "The journal mattered too."]
    )
    look(page, "coding")
    expected = [
        ("bet against it", "Fiabilité & <n>"),
        ("bet against it", "doubt"),
        ("it, as n < 24", "Fiabilité & <n>"),
    ]
    assert coded(study.transcripts.get()) == expected
    exported = page.request.get(f"{server.url}/studies/{study.pk}/coding/exchange/project.qdpx").body()
    [document] = read_project(io.BytesIO(exported), "p.qdpx").documents
    assert (
        sorted((document.text[x.start : x.end], y.path[0]) for x in document.selections for y in x.codings)
        == expected
    )
