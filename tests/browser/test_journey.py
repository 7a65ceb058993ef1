"""A researcher and two participants, from an empty installation to pay, using only the pages."""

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


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
    page.wait_for_load_state()


def upload(page, label, name, content):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def set_up_study(page, link, look):
    page.goto(link)
    look(page, "first-link")
    page.get_by_label("E-mail address").fill("researcher@example.org")
    page.get_by_label("Choose a password").fill(PASSWORD)
    press(page, "Create my account")
    look(page, "home-empty")
    press(page, "New study")
    page.get_by_label("Name").fill("Replication markets")
    look(page, "new-study")
    press(page, "Create the study")
    look(page, "study")

    press(page, "Write the consent form")
    text = page.get_by_label("Consent form")
    text.fill(re.sub(r"\[\[.*?]]", "(test detail)", text.input_value()))
    look(page, "edit-consent")
    press(page, "Save the consent form")

    press(page, "Import the claims")
    table = io.StringIO()
    write_csv(table, COLUMNS, [[getattr(claim, column) for column in COLUMNS] for claim, _ in DEMO_CLAIMS])
    upload(page, "Table of claims", "claims.csv", table.getvalue().encode())
    look(page, "import-claims")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Claims imported: 4")).to_be_visible()
    look(page, "questions")
    press(page, DEMO_CLAIMS[0][0].title)
    upload(page, "The paper (PDF", "paper.pdf", make_pdf())
    press(page, "Attach the paper")
    expect(page.get_by_text("The paper is attached")).to_be_visible()
    look(page, "question")


def set_up_event(page, look):
    press(page, "Events")
    press(page, "New event")
    page.get_by_label("Name").fill("Round one")
    for claim, _ in DEMO_CLAIMS:
        page.get_by_label(claim.title).check()
    look(page, "new-event")
    press(page, "Save as a draft")
    look(page, "event-draft")
    press(page, "Open sign-ups")
    page.get_by_label("Open trading by itself").fill(
        f"{datetime.now(UTC) + timedelta(days=1):%Y-%m-%dT%H:%M}"
    )
    press(page, "Save the start time")
    look(page, "event-scheduled")
    return page.get_by_label("Link for participants").input_value()


def reach_lobby(page, link, email, look):
    page.goto(link)
    look(page, "join")
    press(page, "Sign up to take part")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    look(page, "sign-up")
    page.get_by_role("button", name="Sign Up").click()
    press(page, "Join and read the consent form")
    page.goto(f"{link}trade/")
    expect(page.get_by_role("heading", name="Consent to take part")).to_be_visible()
    page.get_by_label("I am 18 or older").check()
    page.get_by_label("Your full name").fill("Test Signature")
    look(page, "consent")
    press(page, "Sign and continue")

    page.get_by_label("Graduate student", exact=True).check()
    look(page, "survey-about")
    press(page, "Continue")
    for claim, _ in DEMO_CLAIMS:
        expect(page.get_by_role("heading", name=claim.title)).to_be_visible()
        page.reload()
        page.get_by_role("spinbutton").fill("60")
        if claim.id == "framing":
            look(page, "survey-paper")
        press(page, "Continue")
    expect(page.get_by_role("heading", name="You are ready to trade")).to_be_visible()
    look(page, "lobby")


def trade(page, position, label, side, shares_after):
    """Click until the order fills: the bots may move the price past its limit first."""
    page.get_by_role("tab").nth(position).click()
    panel = page.get_by_role("tabpanel")
    box = panel.get_by_role("group", name=label, exact=True)
    while box.locator("[data-held]").inner_text() != str(shares_after):
        box.get_by_role("button", name=side).click()
        expect(panel.locator("[data-note]")).to_have_text(re.compile("Bought|Sold|moved"))


def pay_worked_out_again(event, email):
    """From the definitions alone: the draw from the secret, and each cost from the order of the trades."""
    drawn = min(OUTCOMES, key=lambda key: hashlib.sha256(f"{event.draw_secret}|{key}".encode()).digest())
    b, sold, cash, winning = event.liquidity, [0, 0], 25_000_000, 0

    def cost():
        return round(1e6 * b * math.log(math.exp(sold[0] / b) + math.exp(sold[1] / b)))

    for each in Trade.objects.filter(market__arm="hybrid", market__question__key=drawn).order_by("number"):
        before = cost()
        sold[int(each.contract)] += each.shares
        if each.wallet.seat and each.wallet.seat.participant.user.email == email:
            cash -= cost() - before
            winning += each.shares * (int(each.contract) == OUTCOMES[drawn])
    total = (20 + Decimal(cash) / 10**6 + winning).quantize(Decimal("0.01"), ROUND_CEILING)
    return drawn, f"${total}"


def test_two_participants_go_from_sign_up_to_the_right_payout(server, visitor, look):
    researcher = visitor(server.url)
    set_up_study(researcher, server.next_link(), look)
    link = set_up_event(researcher, look)
    people = {email: visitor(server.url) for email in ("one@example.org", "two@example.org")}
    one, two = people.values()
    reach_lobby(one, link, "one@example.org", look)
    reach_lobby(two, link, "two@example.org", lambda *_: None)
    assert one.request.get(f"{link}questions/0/paper/").body().startswith(b"%PDF")

    press(researcher, "Open trading now")
    for page in people.values():
        expect(page.locator("[data-connection]")).to_have_text("Live")
    for position in range(4):
        trade(one, position, "Will replicate", "Buy", 1)
        trade(two, position, "Will not replicate", "Buy", 1)
    trade(one, 0, "Will replicate", "Buy", 2)
    trade(one, 0, "Will replicate", "Sell", 1)
    one.reload()
    expect(one.locator("[data-progress]")).to_have_text("Minimum reached")
    look(one, "trading")
    look(researcher, "event-open")

    press(researcher, "Close trading now")
    expect(one.get_by_role("heading", name="How you traded")).to_be_visible()
    one.get_by_label("How did you decide").fill("I traded towards my own estimate.")
    press(one, "Continue")
    for claim, _ in DEMO_CLAIMS:
        expect(one.get_by_text(re.compile(r"closed at \d+%"))).to_be_visible()
        if claim.id == "framing":
            look(one, "survey-after")
        press(one, "Continue")
    expect(one.get_by_text("The draw has not been made yet")).to_be_visible()
    press(two, "Skip the rest")

    for claim, outcome in DEMO_CLAIMS:
        researcher.get_by_role("row", name=claim.title).get_by_role("link", name="Record it").click()
        researcher.get_by_label("Replicated" if outcome else "Did not replicate").check()
        press(researcher, "Record the outcome")
    press(researcher, "Draw the paying market")
    researcher.get_by_role("button", name="Settle").click()
    expect(researcher.get_by_text("This event is settled")).to_be_visible()
    look(researcher, "event-settled")
    press(researcher, "See the payouts")
    look(researcher, "event-payouts")

    event = Event.objects.get()
    assert Trade.objects.filter(market__arm="hybrid", by_bot=True).exists()
    for number, (email, page) in enumerate(people.items(), 1):
        drawn, total = pay_worked_out_again(event, email)
        page.reload()
        expect(page.locator("[data-drawn]")).to_have_text(event.study.questions.get(key=drawn).title)
        expect(page.locator("[data-total]")).to_have_text(total)
        expect(researcher.get_by_role("row", name=f"Participant {number}")).to_contain_text(total)
    one.get_by_text("All the outcomes").click()
    look(one, "payout")
    for name in ("API", "Staff", "Settings", "Events"):
        press(researcher, name)
        look(researcher, name.lower())
    call_command("audit")
