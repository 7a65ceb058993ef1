import json
import re

from playwright.sync_api import expect

from tests.building import make_open_event, order


class Network:
    """Stands between the page and the real socket, and can lose what passes."""

    def __init__(self, page):
        self.is_down = False
        self.loses_next_fill = False
        self.lost = []
        page.route_web_socket(re.compile("/ws/"), self._connect)

    def _connect(self, page_end):
        if self.is_down:
            page_end.close()
            return
        server_end = page_end.connect_to_server()
        server_end.on_message(lambda text: self._to_page(page_end, text))
        page_end.on_message(lambda text: self.is_down or server_end.send(text))

    def _to_page(self, page_end, text):
        if self.loses_next_fill and json.loads(text).get("orders"):
            self.loses_next_fill = False
            self.lost.append(text)
        elif not self.is_down:
            page_end.send(text)


def test_a_page_says_when_prices_are_stale_and_catches_up_after_lost_messages(server, visitor):
    event, [seat] = make_open_event(traders=1, duration_ticks=600)
    page = visitor(server.url, seat.participant.user)
    network = Network(page)
    page.goto(server.url + event.join_url)
    status = page.locator("[data-connection]")
    box = page.get_by_role("tabpanel").get_by_role("group", name="Will replicate")
    expect(status).to_have_text("Live")

    network.loses_next_fill = True
    box.get_by_role("button", name="Buy").click()
    expect(box.locator("[data-held]")).to_have_text("1")
    assert len(network.lost) == 1

    network.is_down = True
    box.get_by_role("button", name="Buy").click()
    expect(status).to_contain_text("out of date", timeout=5000)
    expect(box.get_by_role("button", name="Buy")).to_be_disabled()
    order(seat)
    network.is_down = False
    expect(box.locator("[data-held]")).to_have_text("3")
    expect(status).to_have_text("Live")
    assert event.orders.count() == 3
