import math
import re
from decimal import ROUND_CEILING, Decimal

from playwright.sync_api import expect

from markets.lifecycle import open_event
from markets.models import Trade
from markets.resolving import resolve
from markets.seating import join_event
from markets.settlement import draw_paying_market, settle_event
from tests.building import client_for, make_event, make_participant, make_seat, make_study, order, owner_of
from tests.questions import make_number_question, make_question


def place_of(button):
    return button.evaluate("b => (r => [r.x, r.y + scrollY, r.width, r.height])(b.getBoundingClientRect())")


def practise(page, look):
    look(page, "instructions")
    page.get_by_role("link", name="Try it with play money").click()
    yes = page.get_by_role("group", name="Yes", exact=True)
    yes.get_by_role("button", name="Buy").click()
    yes.get_by_role("button", name="Sell").click()
    expect(page.get_by_text("Well done")).to_be_visible()
    look(page, "practice")
    page.get_by_role("link", name="Go on to the quiz").click()
    for answer in ("$3.00", "costs less than it is worth", "One, drawn at random", "Only the fee"):
        page.get_by_label(answer).check()
    look(page, "quiz")
    page.get_by_role("button", name="Check my answers").click()


def test_a_participant_practises_trades_a_range_and_is_paid_correctly(server, visitor, look):
    study = make_study()
    number, other_question = make_number_question(study), make_question(study)
    terms = {"max_order_shares": 50, "requires_practice": True, "allows_standing_orders": True}
    event = make_event(study, [number, other_question], duration_ticks=600, **terms)
    seat, rival = join_event(event, make_participant(study)), make_seat(event)
    open_event(event, by=None)
    page = visitor(server.url, seat.participant.user)
    page.goto(server.url + event.join_url)
    practise(page, look)

    expect(page.locator("[data-connection]")).to_have_text("Live")
    panel = page.get_by_role("tabpanel")
    buy, sell = panel.get_by_role("button", name="Buy"), panel.get_by_role("button", name="Sell")
    note = panel.locator("[data-note]")
    box = panel.locator("[data-distribution]").bounding_box()
    for bin_number, action in ((11, page.mouse.down), (15, page.mouse.up)):
        page.mouse.move(box["x"] + box["width"] * (bin_number + 0.5) / 22, box["y"] + 50)
        action()
    expect(panel.locator("[data-choice]")).to_have_text("10 to under 15 °C")
    panel.get_by_label("Shares in each order").fill("10")
    b = event.liquidity
    cost = f"${b * math.log(17 / 22 + 5 / 22 * math.exp(10 / b)):.2f}"
    expect(buy).to_have_accessible_name(f"Buy for {cost}")
    expect(panel.locator("[data-order-pays]")).to_have_text("$10.00")
    buy.click()
    expect(note).to_have_text(f"Bought 10 “10 to under 15 °C” shares for {cost}.")

    # On a phone, by keyboard: someone else's trade changes the price, and neither moves nor renames the button.
    page.set_viewport_size({"width": 360, "height": 740})
    panel.get_by_label("From").fill("12.4")
    for key in ("Tab", "ArrowDown", "Tab", "4", "Tab", "Tab"):
        page.keyboard.press(key)
    expect(sell).to_be_focused()
    expect(panel.locator("[data-choice]")).to_have_text("12 to under 14 °C")
    quote = sell.locator("[data-quote]")
    place, name, shown = place_of(sell), sell.aria_snapshot(), quote.inner_text()
    spoken = page.get_by_role("status").all_inner_texts()
    order(rival, contract="13-14", shares=20)
    expect(quote).not_to_have_text(shown)
    assert (place_of(sell), sell.aria_snapshot()) == (place, name)
    assert page.get_by_role("status").all_inner_texts() == spoken
    page.keyboard.press("Enter")
    expect(note).to_have_text(re.compile("Sold 4 “12 to under 14 °C” shares"))
    page.reload()
    expect(panel.locator("[data-chart]")).to_have_attribute("data-own-trades", "2")
    panel.get_by_role("button", name="Select 12 to under 14 °C (shares: 6)").click()
    look(page, "trading-number")

    page.get_by_role("tab").nth(1).click()
    panel.get_by_label("My chance of yes").fill("45")
    panel.get_by_label("Spend at most").fill("5")
    page.keyboard.press("Enter")
    expect(panel.locator("[data-standing-note]")).to_contain_text("the price reached your probability")
    expect(panel.get_by_role("group", name="No", exact=True).locator("[data-held]")).to_have_text("2")
    look(page, "trading-standing")
    resolve(other_question, None, by=None)
    expect(note).to_contain_text("closed early")

    client_for(owner_of(study)).post(f"/studies/{study.pk}/questions/{number.pk}/resolve/", {"value": "13.7"})
    page.wait_for_url("**/payout/")
    draw_paying_market(event, by=None)
    settle_event(event, by=None)
    page.reload()

    def total_cost(sold):
        return round(1e6 * b * math.log(17 + 3 * math.exp(sold[0] / b) + 2 * math.exp(sold[1] / b)))

    assert Trade.objects.filter(market__question=number).count() == 3
    spent = total_cost((10, 10)) - total_cost((0, 0)) + total_cost((10, 26)) - total_cost((10, 30))
    total = (20 + 25 - Decimal(spent) / 10**6 + 6).quantize(Decimal("0.01"), ROUND_CEILING)
    expect(page.locator("[data-total]")).to_have_text(f"${total}")
