"""A researcher and two participants, from an empty installation to pay, using only the pages.

One participant uses a mouse. The other uses only the keyboard, at a phone's width.
"""

import hashlib
import io
import math
import re
from datetime import UTC, datetime, timedelta
from decimal import ROUND_CEILING, Decimal

from django.core.management import call_command
from playwright.sync_api import expect

from console.demo_claims import DEMO_CLAIMS
from markets.models import Event, Trade
from studies.tables.writer import write_csv
from tests.browser.conftest import PHONE
from tests.browser.people import WithKeyboard, WithMouse
from tests.papers import make_pdf

PASSWORD = "a long test password"
COLUMNS = [
    "id",
    "doi",
    "title",
    "authors",
    "journal",
    "year",
    "claim",
    "replication",
    "sample_size",
    "p_value",
]
OUTCOMES = {claim.id: outcome for claim, outcome in DEMO_CLAIMS}


def upload(page, label, name, content):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def set_up_study(host, link, look):
    page = host.page
    page.goto(link)
    look(page, "first-link")
    host.type("E-mail address", "researcher@example.org")
    host.type("Choose a password", PASSWORD)
    host.press("Create my account")
    look(page, "home-empty")
    host.press("New study")
    host.type("Name", "Replication markets")
    look(page, "new-study")
    host.press("Create the study")
    look(page, "study")

    host.press("Write the consent form")
    text = page.get_by_label("Consent form", exact=True)
    text.fill(re.sub(r"\[\[.*?]]", "(test detail)", text.input_value(), flags=re.DOTALL))
    host.type("Protocol number", "TEST-1")
    host.type("Approved from", "2020-01-01")
    look(page, "edit-consent")
    host.press("Save the consent form")

    host.press("Add the questions")
    host.press("Import claims")
    table = io.StringIO()
    write_csv(table, COLUMNS, [[getattr(claim, column) for column in COLUMNS] for claim, _ in DEMO_CLAIMS])
    upload(page, "Table (CSV", "claims.csv", table.getvalue().encode())
    expect(page.get_by_text("Rows shown: 4 of 4")).to_be_visible()
    look(page, "import-claims")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("link", name=DEMO_CLAIMS[0][0].title)).to_be_visible()
    look(page, "questions")
    host.press(DEMO_CLAIMS[0][0].title)
    upload(page, "The paper (PDF", "paper.pdf", make_pdf())
    host.press("Attach the paper")
    look(page, "question")


def design_and_rehearse(host, look):
    page = host.page
    host.press("Home")
    host.press("Set up an event")
    host.type("Name", "Round one")
    host.type("Length of trading", "10")
    look(page, "new-event")
    host.press("Save as a draft")
    expect(page.locator("#readiness")).to_contain_text(f"No paper is attached {DEMO_CLAIMS[1][0].title}")
    look(page, "event-draft")

    host.press("Rehearse it first")
    look(page, "rehearse")
    host.press("Trading")
    expect(page.locator("[data-connection]")).to_have_text("Live")
    look(page, "preview")
    host.press("Leave the preview")
    host.type("Scripted participants", "3")
    host.press("Run a rehearsal")
    expect(page.locator("[data-cost]")).to_have_text(re.compile(r"\$\d{2,3}\.\d\d"), timeout=60_000)
    look(page, "rehearsal")

    host.press("Back to the real event")
    host.press("Open sign-ups")
    host.type("Open trading by itself", f"{datetime.now(UTC) + timedelta(days=1):%Y-%m-%dT%H:%M}")
    host.press("Save the start time")
    look(page, "event-scheduled")
    return page.get_by_label("Link for participants").input_value()


def sign_up(person, link, email, look):
    page = person.page
    page.goto(link)
    look(page, "join")
    person.press("Sign up to take part")
    person.type("Email", email)
    person.type("Password", PASSWORD)
    look(page, "sign-up")
    person.press("Sign Up")
    person.press("Join and read the consent form")
    person.tick("I am 18 or older")
    person.type("Your full name", f"Test Signature {email[:3]}")
    look(page, "consent")
    person.press("Sign and continue")
    expect(page.get_by_role("heading", name="Waiting for approval")).to_be_visible()
    look(page, "waiting")


def reach_lobby(person, look):
    page = person.page
    # The waiting page moves on by itself, so a reload here would race it.
    expect(page.get_by_role("heading", name="About you")).to_be_visible()
    page.wait_for_load_state()
    person.tick(re.compile("^Graduate student"))
    look(page, "survey-about")
    person.press("Continue")
    for claim, _ in DEMO_CLAIMS:
        expect(page.get_by_role("heading", name=claim.title)).to_be_visible()
        person.type(page.get_by_role("spinbutton"), "60")
        if claim.id == "framing":
            look(page, "survey-paper")
        person.press("Continue")

    person.press("Try it with play money")
    yes = page.get_by_role("group", name="Yes", exact=True)
    for side, held in (("Buy", "1"), ("Sell", "0")):
        person.use(yes.get_by_role("button", name=side, disabled=False))
        expect(yes.locator("[data-held]")).to_have_text(held)
    person.press("Go on to the quiz")
    for answer in ("$3.00", "costs less than it is worth", "One, drawn at random", "Only the fee"):
        person.tick(answer)
    person.press("Check my answers")
    expect(page.get_by_role("heading", name="You are ready to trade")).to_be_visible()
    look(page, "lobby")


def trade(person, position, label, side, shares_after):
    """Press until the order fills: the bots may move the price past its limit first."""
    person.choose_tab(position)
    panel = person.page.get_by_role("tabpanel")
    box = panel.get_by_role("group", name=label, exact=True)
    while box.locator("[data-held]").inner_text() != str(shares_after):
        person.use(box.get_by_role("button", name=side, disabled=False))
        expect(panel.locator("[data-note]")).to_have_text(re.compile("Bought|Sold|moved"))


def steer_the_event(host, one, two, look):
    two.use(two.page.get_by_text("Messages and help"))
    two.type("Ask the researchers", "Can I sell a share back?")
    two.use(two.control("Send the question"))
    expect(two.page.get_by_text("Sent. The answer will appear here.")).to_be_visible()
    host.type("Answer to Participant 2", "Yes, at the price shown.")
    expect(host.page.locator("[data-online]")).to_have_text("2 / 2")
    look(host.page, "console")
    host.press("Send the answer")
    expect(two.page.locator("#notice")).to_contain_text("Yes, at the price shown.")
    look(two.page, "answer")
    two.page.keyboard.press("Escape")
    expect(two.page.get_by_role("button", name="Dismiss")).to_be_hidden()

    buy = one.page.get_by_role("tabpanel").get_by_role("button", name="Buy").first
    place = buy.bounding_box()
    host.press("Pause")
    expect(one.page.locator("[data-connection]")).to_contain_text("Paused")
    host.type("Announce to everyone", "Back in a moment.")
    host.press("Send the announcement")
    expect(one.page.locator("#notice")).to_contain_text("Back in a moment.")
    expect(one.page.get_by_text("Yes, at the price shown.")).to_have_count(0)
    assert buy.bounding_box() == place
    look(one.page, "announcement")
    one.use(one.control("Dismiss"))
    host.press("Extend")
    expect(one.page.locator("[data-time-left]")).to_have_text(re.compile(r"^1\d:\d\d"))
    host.press("Resume")
    expect(one.page.locator("[data-connection]")).to_have_text("Live")


def answer_last_survey(person, look):
    page = person.page
    person.type("How did you decide", "I traded towards my own estimate.")
    person.press("Continue")
    for claim, _ in DEMO_CLAIMS:
        expect(page.get_by_text(re.compile(r"closed at \d+%"))).to_be_visible()
        if claim.id == "framing":
            look(page, "survey-after")
        person.press("Continue")


def settle_and_pay(host, look):
    page = host.page
    host.press("Draw the paying market")
    look(page, "event-drawn")
    for claim, outcome in DEMO_CLAIMS:
        page.get_by_role("row", name=claim.title).get_by_role("link", name="Record it").click()
        host.tick("Replicated" if outcome else "Did not replicate")
        host.press("Record the outcome")
    host.press(re.compile("^Settle$"))
    look(page, "event-settled")
    host.press("Home")
    look(page, "study-settled")
    host.press("Pay the participants")
    host.tick("finance")
    host.press("Make the batch")
    host.press("Mark as paid")
    look(page, "batch")


def pay_worked_out_again(event, email):
    """From the definitions alone: the draw from the secret, and each cost from the order of the trades."""
    drawn = min(OUTCOMES, key=lambda key: hashlib.sha256(f"{event.draw_secret}|{key}".encode()).digest())
    b, sold, cash, winning = event.liquidity, [0, 0], 25_000_000, 0

    def cost():
        return round(1e6 * b * math.log(math.exp(sold[0] / b) + math.exp(sold[1] / b)))

    for each in Trade.objects.filter(market=event.markets.get(arm="hybrid", question__key=drawn)).order_by(
        "number"
    ):
        before = cost()
        sold[int(each.contract)] += each.shares
        if each.wallet.seat and each.wallet.seat.participant.user.email == email:
            cash -= cost() - before
            winning += each.shares * (int(each.contract) == OUTCOMES[drawn])
    total = (20 + Decimal(cash) / 10**6 + winning).quantize(Decimal("0.01"), ROUND_CEILING)
    return drawn, f"${total}"


def no_look(page, name):
    """For the second person to see a page."""


def test_a_study_goes_from_an_empty_installation_to_the_right_pay(server, visitor, look):
    host = WithMouse(visitor(server.url))
    set_up_study(host, server.next_link(), look)
    link = design_and_rehearse(host, look)

    def look_on_phone(page, name):
        look(page, name)
        page.set_viewport_size(PHONE)

    one, two = WithMouse(visitor(server.url)), WithKeyboard(visitor(server.url))
    people = {"one@example.org": one, "two@example.org": two}
    sign_up(one, link, "one@example.org", look)
    sign_up(two, link, "two@example.org", no_look)
    host.press("People")
    look(host.page, "event-people")
    host.press("Approve those ticked")
    reach_lobby(one, look)
    reach_lobby(two, no_look)
    assert one.page.request.get(f"{link}questions/0/paper/").body().startswith(b"%PDF")

    host.press("Live")
    look(host.page, "console-lobby")
    host.press("Open trading now")
    for person in people.values():
        expect(person.page.locator("[data-connection]")).to_have_text("Live")
    for position in range(4):
        trade(one, position, "Will replicate", "Buy", 1)
        trade(two, position, "Will not replicate", "Buy", 1)
    steer_the_event(host, one, two, look)
    two.page.set_viewport_size(PHONE)
    trade(one, 0, "Will replicate", "Buy", 2)
    trade(two, 0, "Will not replicate", "Sell", 0)
    one.page.reload()
    expect(one.page.locator("[data-progress]")).to_contain_text("Minimum reached")
    look(one.page, "trading")

    host.press("Close trading now")
    for person in people.values():
        expect(person.page.get_by_role("heading", name="How you traded")).to_be_visible()
        person.page.wait_for_load_state()
    one.press("Skip the rest")
    look(one.page, "debrief")
    answer_last_survey(two, look_on_phone)
    for person in people.values():
        person.press("Continue to your payout")
    expect(one.page.get_by_text("The draw has not been made yet")).to_be_visible()
    settle_and_pay(host, look)

    event = Event.objects.get(study__is_practice=False)
    assert event.markets.filter(arm="hybrid", bot_trades__gt=0).exists()
    for email, person in people.items():
        drawn, total = pay_worked_out_again(event, email)
        person.page.reload()
        expect(person.page.locator("[data-drawn]")).to_have_text(event.study.questions.get(key=drawn).title)
        expect(person.page.locator("[data-total]")).to_have_text(total)
        expect(host.page.get_by_role("row", name=email)).to_contain_text(total)
    two.use(two.page.get_by_text("All the outcomes"))
    look(two.page, "payout")
    for name in ("Staff", "Settings", "Events"):
        host.press(name)
        look(host.page, name.lower())
    call_command("audit")
